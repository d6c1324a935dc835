// What the reviewer does: go to a token, hear it, change it, decide it, undo.

import { showTrouble } from "./panel.js";
import { reveal } from "./queue.js";
import { byId, write } from "./shared/dom.js";
import { play } from "./shared/play.js";
import { Token } from "./token.js";

const FETCHED_AHEAD = 2;

export class Desk {
  token; // the one on show
  #fetched = new Map();
  #last = Promise.resolve();

  constructor(study, ask, redraw) {
    Object.assign(this, { study, ask, redraw });
  }

  // Runs an action once those before it are done, so that quick keys reach the tokens they are meant for.
  do(action) {
    this.#last = this.#last.then(action).catch(reportError).then(this.redraw);
  }

  // Another tab may have decided it.
  forget(number) {
    this.#fetched.delete(number);
  }

  async open(number, { quietly = false } = {}) {
    if (number === undefined) return;
    const wanted = [number, ...this.study.upcoming(number, FETCHED_AHEAD)];
    this.#fetched = new Map(wanted.map((token) => [token, this.#fetched.get(token) ?? this.ask({ type: "examine", token })]));
    const reply = await this.#fetched.get(number);
    this.forget(number);
    if (reply.trouble) return showTrouble(reply.trouble);
    this.token = new Token(number, reply);
    reveal(this.study, number);
    if (!quietly && byId("autoplay").checked && navigator.userActivation?.hasBeenActive !== false) this.hear();
  }

  openFirst() {
    return this.open(this.study.upcoming(undefined, 1)[0] ?? this.study.queue[0]);
  }

  step(by) {
    return this.open(this.study.queue[this.study.queue.indexOf(this.token.number) + by]);
  }

  hear({ inContext = false } = {}) {
    const { token } = this;
    if (token.sound) play(...(inContext ? token.clip() : token.clip(token.start, token.end)));
  }

  async accept() {
    const { number, reading } = this.token;
    const standing = ["accepted", "corrected"].includes(this.study.verdicts[number]);
    if (standing || (await this.#decide({ type: "keep", token: number, reading }))) await this.#goOn();
  }

  async reject() {
    if (await this.#decide({ type: "reject", token: this.token.number })) await this.#goOn();
  }

  pick(n) {
    if (!this.token.analyses[n]) return;
    this.token.take(this.token.analyses[n]);
    return this.save();
  }

  // Saves the token as it shows, or else shows it as it is saved.
  async save() {
    const { number, reading } = this.token;
    if (!(await this.#decide({ type: "keep", token: number, reading }))) await this.open(number, { quietly: true });
  }

  async undo() {
    const reply = await this.#decide({ type: "undo" });
    if (!reply) return;
    if (reply.token === null) return write(byId("saved"), "There is nothing to undo.");
    if (!this.study.queue.includes(reply.token)) {
      byId("speakers").value = byId("vowels").value = "";
      this.study.filter(null, null);
    }
    await this.open(reply.token, { quietly: true });
  }

  async #decide(request) {
    const reply = await this.ask(request);
    showTrouble(reply.trouble);
    write(byId("saved"), reply.trouble ? "" : `Saved, for ${this.study.corrected}`);
    return !reply.trouble && reply;
  }

  #goOn() {
    const [next] = this.study.upcoming(this.token.number, 1);
    if (next === undefined) write(byId("saved"), `This queue is done. The result is in ${this.study.corrected}`);
    return this.open(next);
  }
}
