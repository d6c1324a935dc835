// Fetches batches from rtfront, and reconnects for as long as the page is open.

const RETRY_MS = 1000;
// rtfront answers twice a second. A suspended one keeps its socket open, and says nothing.
const PATIENCE_MS = 2500;

export class Connection {
  #socket;
  #watchdog;
  #page;

  // `page.wanted()` says what the next batch should hold. The rest are called as things happen.
  constructor(page) {
    this.#page = page;
    this.#connect();
  }

  // Returns whether there was anyone to send it to.
  send(message) {
    const open = this.#socket.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(message));
    return open;
  }

  #connect() {
    const { onOpen, onBatch, onSilence } = this.#page;
    this.#socket = new WebSocket(`ws://${location.host}/stream`);
    this.#socket.onopen = () => {
      onOpen();
      this.#ask();
    };
    this.#socket.onmessage = ({ data }) => {
      this.#ask();
      onBatch(JSON.parse(data));
    };
    this.#socket.onclose = () => {
      onSilence();
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }

  // One batch for each request, so that nothing piles up here while the tab is slow or asleep.
  #ask() {
    this.send({ type: "next", ...this.#page.wanted() });
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(this.#page.onSilence, PATIENCE_MS);
  }
}
