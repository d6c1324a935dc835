// Fetches batches from rtfront, and reconnects for as long as the page is open.

const RETRY_MS = 1000;
// Each request wakes rtfront, which costs about as much as a batch.
const BATCHES_ASKED = 12;
// rtfront answers twice a second. A suspended one keeps its socket open, and says nothing.
const PATIENCE_MS = 2500;

export class Connection {
  #socket;
  #watchdog;
  #page;
  #batchesOwed = 0;

  // `page.isDrawing()` says whether spectra are wanted. Its other functions are called as things happen.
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

  // A few batches at a time, so that nothing piles up here while the tab is slow or asleep.
  // Call it too when the page starts or stops drawing.
  ask() {
    this.#batchesOwed = BATCHES_ASKED;
    this.send({ type: "next", count: BATCHES_ASKED, drawing: this.#page.isDrawing() });
  }

  #connect() {
    const { onOpen, onBatch, onSilence } = this.#page;
    this.#socket = new WebSocket(`ws://${location.host}/stream`);
    this.#socket.onopen = () => {
      onOpen();
      this.#expectNews();
    };
    this.#socket.onmessage = ({ data }) => {
      if (--this.#batchesOwed <= 3) this.ask();
      this.#expectNews();
      onBatch(JSON.parse(data));
    };
    this.#socket.onclose = () => {
      onSilence();
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }

  #expectNews() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(this.#page.onSilence, PATIENCE_MS);
  }
}
