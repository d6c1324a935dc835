// Prints each vowel that `rtfront live` publishes, until its stream ends.
//
//   npm install
//   node subscriber.mjs [ENDPOINT]
import { Subscriber } from "zeromq";

const socket = new Subscriber();
socket.subscribe("vowel", "status");
socket.connect(process.argv[2] ?? "tcp://127.0.0.1:5590");

for await (const [topic, body] of socket) {
  const message = JSON.parse(body);
  if (String(topic) === "vowel") {
    console.log(`${message.time.toFixed(2)} s  F1 ${message.f1}  F2 ${message.f2}`);
  } else if (message.state === "ended") {
    break;
  }
}
socket.close();
