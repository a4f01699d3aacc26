// How this phone has turned the board: in quarters, clockwise. The phone remembers it.

import { html, Icon, shared } from "./elements.js";

/** The sides of the board that come to the bottom of the screen, at 0 to 3 turns. */
export const NEAR_SIDES = ["S", "E", "N", "W"];
const KEY = "turns";

function remembered() {
  try {
    return Number(localStorage.getItem(KEY)) & 3;
  } catch {
    return 0; // The browser forbids storage.
  }
}

export const boardTurns = shared(remembered());

export function turnBoard(turns) {
  boardTurns.set(turns % 4);
  try {
    localStorage.setItem(KEY, turns % 4);
  } catch {
    // Then it holds until the page is closed.
  }
}

export const TurnButton = () => html`
  <button class="round" aria-label="Turn the board" data-repeats
    onClick=${() => turnBoard(boardTurns.get() + 1)}><${Icon} name="turn" /></button>`;
