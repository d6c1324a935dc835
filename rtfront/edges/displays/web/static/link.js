// The stream that the page shows: that of rtfront's own command, or this browser's microphone.

import { aimRequest, topicsFor } from "./requests.js";
import { queue, wasPlaying } from "./speaker.js";
import { connect, microphone } from "./v1/rtfront.js";

// With one of the coach's, so that the server takes an aim.
const FIRST_TOPICS = ["status", "attempt", "clip"];
const RETRY_MS = 1000;
const BROKEN = 1006; // the close code of a connection that nobody closed
// rtfront answers twice a second. A suspended one keeps its socket open, and says nothing.
const PATIENCE_MS = 2500;

// A token may hold a plus, which in a query would stand for a space.
export const token = () => new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? undefined;
export const fetchReference = async () => (await fetch("reference.json")).json();

export class Link {
  #state;
  #act;
  // Each has a `call`, and what that was last `told`. The host's stays while the microphone is used.
  #host = null;
  #own = null;
  #watchdog;

  constructor(state, act) {
    [this.#state, this.#act] = [state, act];
    if (state.reference.host) this.#watch();
  }

  // Tells the server whatever has changed.
  follow(scene) {
    const [shown, idle] = scene.input === "host" ? [this.#host, null] : [this.#own, this.#host];
    tell(shown, aimRequest(scene));
    tell(shown, { type: "topics", topics: topicsFor(scene, !document.hidden) });
    tell(idle, { type: "topics", topics: ["status"] });
  }

  // The server learns the voice anew.
  forgetVoice() {
    (this.#state.input === "host" ? this.#host : this.#own)?.call?.send({ type: "clear" });
  }

  async useMicrophone() {
    this.#release();
    const own = (this.#own = { told: {}, seconds: 0 });
    const stop = (trouble) => this.#own === own && this.stopMicrophone(trouble);
    this.#act.switchTo("own");
    try {
      own.microphone = await microphone({
        onAudio: (samples) => {
          if (!own.call) return;
          own.call.sendAudio(samples);
          own.seconds += samples.length / own.microphone.sampleRate;
        },
        onLost: () => stop({ kind: "lost" }),
      });
    } catch (error) {
      return stop({ kind: error.name, reason: error.message });
    }
    if (this.#own !== own) return own.microphone.close();
    own.call = connect({
      path: "listen",
      token: token(),
      rate: own.microphone.sampleRate,
      encoding: "float32",
      topics: FIRST_TOPICS,
      // The server's clock may be another machine's.
      onEvents: (messages) => this.#own === own && this.#hear(messages, ({ time }) => Date.now() / 1000 - (own.seconds - time)),
      onClose: ({ code, reason }) => stop({ kind: code === BROKEN ? "disconnected" : "refused", reason }),
    });
    this.#act.switchTo("own");
  }

  stopMicrophone(trouble) {
    this.#release();
    this.#act.stopMicrophone(trouble);
  }

  useHost() {
    this.#release();
    this.#act.switchTo("host");
    this.#host?.call.close();
    this.#watch();
  }

  #release() {
    clearTimeout(this.#watchdog);
    const own = this.#own;
    this.#own = null;
    own?.microphone?.close();
    own?.call?.close();
  }

  #watch() {
    const host = (this.#host = { told: {}, isNew: true });
    const isShown = () => this.#host === host && this.#state.input === "host";
    host.call = connect({
      path: "watch",
      topics: FIRST_TOPICS,
      onEvents: (messages) => {
        if (!isShown()) return;
        this.#hear(messages, ({ heard_at }) => heard_at, host.isNew);
        host.isNew &&= !messages.some(({ type }) => type === "status");
      },
      onClose: () => {
        if (isShown()) this.#act.loseLink();
        this.#reconnect(host);
      },
    });
  }

  // The next run may have other vowels.
  async #reconnect(host) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    const reference = this.#host === host && (await fetchReference().catch(() => null));
    if (this.#host !== host) return;
    if (!reference) return this.#reconnect(host);
    this.#watch();
    this.#act.meet(reference);
  }

  #hear(messages, heardAt, first) {
    const { status, isAudible, paused } = this.#state;
    const hasMicrophone = this.#state.input === "own" || status?.input === "microphone";
    const news = messages.flatMap((message) => {
      if (message.type === "sound" && isAudible && !paused) queue(message);
      if (message.type !== "attempt" && message.type !== "assessment") return message;
      const heard_at = heardAt(message);
      return hasMicrophone && wasPlaying(heard_at) ? [] : { ...message, heard_at, latency: Math.round(Date.now() - 1000 * heard_at) };
    });
    clearTimeout(this.#watchdog);
    this.#act.hear(news, { first });
    if (this.#state.status?.state !== "ended") this.#watchdog = setTimeout(this.#act.loseLink, PATIENCE_MS);
  }
}

function tell(line, request) {
  const text = JSON.stringify(request);
  if (!line?.call || line.told[request.type] === text) return;
  line.told[request.type] = text;
  line.call.send(request);
}
