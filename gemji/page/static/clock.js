// What a player has left on the clock.

import { classes, html } from "./elements.js";

const SHORT_SECONDS = 10;

export function TimeLeft({ seconds }) {
  if (seconds === undefined) return null;
  const digits = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
  return html`<time class=${classes("time-left", seconds <= SHORT_SECONDS && "short")} role="timer">${digits}</time>`;
}
