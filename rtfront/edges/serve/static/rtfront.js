// Turns a microphone into rtfront's events. See docs/serving.md.
//
//   import { listen } from "http://127.0.0.1:8592/v1/rtfront.js";
//   const call = await listen({ topics: ["vowel"], onEvent: (vowel) => console.log(vowel.f1) });

// These may be long, or private, so they go in a message instead of the address.
const SPOKEN = ["words", "text", "dictionary"];
// A network that has fallen this far behind will not catch up.
const MOST_UNSENT_BYTES = 16 << 20;

// Opens a stream, and returns at once: what is sent meanwhile waits.
// `onEvent` gets each object, and `onEvents` those that came together.
// `onClose` gets the close code, and the reason in words unless all went well.
// The other options are the stream's settings.
export function connect({ server = new URL("..", import.meta.url), path = "listen", token, onEvent, onEvents, onClose, ...settings }) {
  const url = new URL(`v1/${path}`, server);
  url.protocol = url.protocol.replace("http", "ws");
  const start = {};
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined || value === null) continue;
    if (SPOKEN.includes(name)) start[name] = value;
    else url.searchParams.set(name, value);
  }
  const socket = new WebSocket(url, token ? ["rtfront", `bearer.${escaped(token)}`] : []);
  let waiting = Object.keys(start).length ? [JSON.stringify({ type: "start", ...start })] : [];
  let error = null;
  let hearsStatus = false;

  function send(data) {
    if (socket.readyState === WebSocket.CONNECTING) waiting.push(data);
    else if (socket.bufferedAmount > MOST_UNSENT_BYTES) {
      error ??= "The network can't keep up with the sound.";
      socket.close();
    } else if (socket.readyState === WebSocket.OPEN) socket.send(data);
  }

  socket.onopen = () => waiting.splice(0).forEach(send);
  socket.onmessage = ({ data }) => {
    const events = data.split("\n").map((line) => JSON.parse(line));
    error = events.at(-1).type === "status" ? events.at(-1).error : error;
    onEvents?.(events);
    // The last status comes unasked, and `onClose` tells of it.
    for (const event of events) {
      const isLast = event.type === "status" && event.state === "ended";
      hearsStatus ||= event.type === "status" && !isLast;
      if (hearsStatus || !isLast) onEvent?.(event);
    }
  };
  socket.onclose = ({ code, reason }) => {
    waiting = [];
    const lost = code === 1006 ? `The connection to ${url.host} failed, or was refused.` : "";
    onClose?.({ code, reason: error || reason || lost });
  };
  return {
    send: (message) => send(JSON.stringify(message)),
    sendAudio: send,
    // Brings the pending events, and then the close.
    end: () => send('{"type":"end"}'),
    close: () => socket.close(1000),
  };
}

// Calls `onAudio` with a Float32Array every 20 ms, and `onLost` if the device goes away.
// It rejects with the browser's own error, such as NotAllowedError or NotFoundError.
export async function microphone({ deviceId, onAudio, onLost }) {
  if (!isSecureContext) {
    throw new DOMException("Browsers give a microphone only to https:// addresses and to localhost.", "SecurityError");
  }
  // At the device's own rate: not every browser can record at another.
  const context = new AudioContext();
  let stream;
  function close() {
    for (const track of stream?.getTracks() ?? []) track.stop();
    if (context.state !== "closed") context.close();
  }
  try {
    // Each of these would change the formants and levels that are to be measured.
    const untouched = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
    stream = await navigator.mediaDevices.getUserMedia({ audio: { ...untouched, deviceId: deviceId && { exact: deviceId } } });
    await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
    const capture = new AudioWorkletNode(context, "rtfront-capture", { channelCount: 1, channelCountMode: "explicit" });
    capture.port.onmessage = ({ data }) => onAudio(data);
    // It is silent, but some browsers run only what leads to the speakers.
    context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
  } catch (error) {
    close();
    throw error;
  }
  stream.getAudioTracks()[0].onended = () => {
    close();
    onLost?.();
  };
  context.resume();
  return { sampleRate: context.sampleRate, close };
}

// Streams the microphone until `end` or `close` is called. It takes the options of `connect`.
export async function listen({ deviceId, onClose, ...options } = {}) {
  let call;
  let trouble;
  const input = await microphone({
    deviceId,
    onAudio: (samples) => call?.sendAudio(samples),
    onLost() {
      trouble = "The microphone has gone. Plug it in again, or choose another.";
      call.end();
    },
  });
  try {
    call = connect({
      ...options,
      rate: input.sampleRate,
      encoding: "float32",
      onClose({ code, reason }) {
        input.close();
        reason = trouble ?? reason;
        if (onClose) onClose({ code, reason });
        else if (reason) console.error(`rtfront: ${reason}`);
      },
    });
  } catch (error) {
    input.close();
    throw error;
  }
  const after = (step) => () => {
    input.close();
    step();
  };
  return { sampleRate: input.sampleRate, send: call.send, end: after(call.end), close: after(call.close) };
}

// A subprotocol's name may hold only some characters.
function escaped(token) {
  return encodeURIComponent(token).replaceAll("(", "%28").replaceAll(")", "%29");
}
