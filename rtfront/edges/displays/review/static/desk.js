// What the reviewer does: go to a token, hear it, change it, decide it, undo.

import { showSaved, showTrouble } from "./panel.js";
import { reveal } from "./queue.js";
import { byId } from "./shared/dom.js";
import { play } from "./shared/play.js";
import { Token } from "./token.js";

const FETCHED_AHEAD = 2;

export class Desk {
  study;
  token; // the one on show, if any
  #fetched = new Map();
  #waiting = []; // the first is under way

  constructor(ask, redraw) {
    this.ask = (request) => ask({ edition: this.study.edition, ...request });
    this.redraw = redraw;
  }

  get isIdle() {
    return !this.#waiting.length;
  }

  // Every input goes through here, and runs once those before it are done. So quick keys reach the
  // tokens they are meant for, and nothing changes a token while it is being saved.
  async do(action) {
    document.body.ariaBusy = true;
    if (this.#waiting.push(action) > 1) return;
    for (; this.#waiting.length; this.#waiting.shift()) {
      await Promise.resolve().then(this.#waiting[0]).catch(reportError);
      this.redraw();
    }
  }

  // As `do`, once the change that is under way is saved. One that is refused is dropped.
  next(action) {
    this.do(async () => {
      if (!(await this.commit())) this.token?.cancel();
      await action();
    });
  }

  begin(study) {
    Object.assign(this, { study, token: undefined });
    this.#fetched.clear();
    this.#dropWaiting();
    this.do(() => this.openFirst());
  }

  // Of what was decided elsewhere.
  takeNews(outcome) {
    if (outcome.token === this.token?.number) {
      this.#dropWaiting();
      showTrouble("This token has just been changed in another window.");
    }
    this.#take(outcome);
  }

  async open(number, { quietly = false } = {}) {
    if (number === undefined) return;
    const { study } = this;
    const wanted = [number, ...study.upcoming(number, FETCHED_AHEAD)];
    this.#fetched = new Map(wanted.map((token) => [token, this.#fetched.get(token) ?? this.ask({ type: "examine", token })]));
    const reply = await this.#fetched.get(number);
    if (study !== this.study) return;
    this.#fetched.delete(number);
    if (reply.trouble) return this.#refuse(reply.trouble);
    this.token = new Token(reply);
    reveal(study, number);
    if (!quietly && byId("autoplay").checked && navigator.userActivation?.hasBeenActive !== false) this.hear();
  }

  openFirst() {
    if (!this.study.queue.length) this.token = undefined;
    return this.open(this.study.upcoming(undefined, 1)[0] ?? this.study.queue[0]);
  }

  step(by) {
    return this.open(this.study.queue[this.study.queue.indexOf(this.token?.number) + by]);
  }

  hear({ inContext = false } = {}) {
    const { token } = this;
    if (token?.sound) play(...(inContext ? token.clip() : token.clip(token.start, token.end)));
  }

  // Saves the change that is under way, and returns whether none is left. Refused text stays in its box.
  async commit() {
    const { token } = this;
    if (!token?.draft && !token?.typed.size) return true;
    const reading = token.withTyped();
    const isSaved = reading ? await this.#decide("keep", { reading }) : this.#refuse("Type a number of Hz, or empty the box.");
    token.draft = null;
    return isSaved;
  }

  async accept() {
    const { token } = this;
    if (token && (await this.commit()) && (await this.#decide("keep", { reading: token.saved }))) await this.#goOn();
  }

  async reject() {
    if (this.token && (await this.#decide("reject"))) await this.#goOn();
  }

  async pick(n) {
    if (this.token?.analyses[n]) await this.#decide("keep", { reading: this.token.analyses[n] });
  }

  async undo() {
    const { trouble, outcome } = await this.ask({ type: "undo" });
    if (trouble) return this.#refuse(trouble);
    showTrouble();
    showSaved(outcome ? "Undone." : "There is nothing to undo.");
    if (!outcome) return;
    this.#take(outcome);
    if (!this.study.queue.includes(outcome.token)) {
      byId("speakers").value = byId("vowels").value = "";
      this.study.filter(null, null);
    }
    await this.open(outcome.token, { quietly: true });
  }

  async #decide(type, fields) {
    const { trouble, outcome } = await this.ask({ type, token: this.token.number, version: this.token.version, ...fields });
    if (trouble) return this.#refuse(trouble);
    showTrouble();
    showSaved(`Saved, for ${this.study.corrected}`);
    this.#take(outcome);
    return true;
  }

  #take(outcome) {
    this.study.take(outcome);
    this.#fetched.delete(outcome.token);
    if (outcome.token === this.token?.number) this.token.settle(outcome);
  }

  #refuse(trouble) {
    showTrouble(trouble);
    showSaved("Not saved.");
    return false;
  }

  // They were meant for something that the page no longer shows.
  #dropWaiting() {
    this.#waiting.splice(1);
  }

  #goOn() {
    const [next] = this.study.upcoming(this.token.number, 1);
    if (next === undefined) showSaved(`This queue is done. The result is in ${this.study.corrected}`);
    return this.open(next);
  }
}
