// Keeps drawing from crowding out the stream on a slow machine.

const LONGEST_REST_MS = 500;

// Returns a function that asks for `draw` to run. After each frame it rests for as long as that took.
export function paced(draw) {
  let [isBusy, isWanted] = [false, false];

  function frame() {
    const started = performance.now();
    isWanted = false;
    // A timeout comes once the browser has painted too.
    setTimeout(() => setTimeout(wake, Math.min(performance.now() - started, LONGEST_REST_MS)));
    draw();
  }

  function wake() {
    isBusy = isWanted;
    if (isWanted) requestAnimationFrame(frame);
  }

  return () => {
    isWanted = true;
    if (!isBusy) wake(); // a hidden tab gets no frames, and would collect requests for them
  };
}
