// The socket to rtfront: requests that get a reply each, and news that comes unasked.

export function connect({ onNews, onClose }) {
  const socket = new WebSocket(`ws://${location.host}/stream`);
  const waiting = new Map();
  let count = 0;
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type) return onNews(message);
    waiting.get(message.id)(message);
    waiting.delete(message.id);
  };
  const stopped = { trouble: "rtfront review has stopped. What you decided until then is saved. Start it again to go on." };
  socket.onclose = () => {
    for (const reply of waiting.values()) reply(stopped);
    onClose(stopped.trouble);
    reloadOnceBack();
  };
  // The reply has `trouble` if the request failed.
  return (request) =>
    new Promise((resolve) => {
      if (socket.readyState !== WebSocket.OPEN) return resolve(stopped);
      waiting.set(++count, resolve);
      socket.send(JSON.stringify({ id: count, ...request }));
    });
}

// The table may be another by then, so nothing of this page can be kept.
function reloadOnceBack() {
  setTimeout(() => fetch("shared/icon.svg").then(() => location.reload(), reloadOnceBack), 1500);
}
