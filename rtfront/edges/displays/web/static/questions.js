// Asks the server what needs no stream: verdicts on earlier vowels, a text's sounds, a table's targets.

import { token } from "./link.js";
import { questionFor } from "./requests.js";
import { connect } from "./v1/rtfront.js";

const RETRY_MS = 1500;

// On a call of its own, so that it works whether or not anything is being heard.
export const ask = (request) =>
  new Promise((resolve, reject) => {
    const call = connect({
      path: "listen",
      token: token(),
      rate: 16000, // though it sends no sound
      topics: ["answer"],
      onEvents(messages) {
        const answer = messages.find(({ type }) => type === "answer");
        if (!answer) return;
        resolve(answer);
        call.close();
      },
      onClose: ({ reason }) => reject(new Error(reason)),
    });
    call.send(request);
  });

// Returns a function that is given each scene, and asks one question at a time until none is left.
export function questioner(act) {
  let isBusy = false;
  return async (scene) => {
    const question = !isBusy && questionFor(scene);
    if (!question) return;
    isBusy = true;
    try {
      question.take(act, await ask(question.request));
      act.noteAnswer("");
    } catch (error) {
      act.noteAnswer(error.message);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    isBusy = false;
    act.look();
  };
}
