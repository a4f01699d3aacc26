// A double tap acts once, even when the first tap has put something else under the finger.

const DOUBLE_MS = 450;
const DOUBLE_PIXELS = 30;

/** Controls that are meant to be tapped in quick succession have `data-repeats`. */
export function ignoreSecondTaps() {
  let first;
  const check = (event) => {
    const isByKey = event.detail === 0;
    // A label hands its tap on to its field, as a second click.
    if (isByKey || event.target.closest("[data-repeats], label, input, select")) return;
    const isSecond =
      first &&
      event.timeStamp - first.timeStamp < DOUBLE_MS &&
      Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_PIXELS;
    if (isSecond) {
      event.preventDefault();
      event.stopPropagation();
    } else first = event;
  };
  addEventListener("click", check, { capture: true });
}
