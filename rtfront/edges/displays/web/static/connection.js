// Fetches batches of messages from rtfront, and reconnects for as long as the page is open.

const RETRY_MS = 1000;

export function connect({ isDrawing, onBatch, onClose }) {
  const socket = new WebSocket(`ws://${location.host}/stream`);
  // One batch for each request, so that nothing piles up here while the tab is slow or asleep.
  const ask = () => socket.send(isDrawing() ? "all" : "vowels");
  socket.onopen = ask;
  socket.onmessage = ({ data }) => {
    ask();
    onBatch(JSON.parse(data));
  };
  socket.onclose = () => {
    onClose();
    setTimeout(connect, RETRY_MS, { isDrawing, onBatch, onClose });
  };
}
