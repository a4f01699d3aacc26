// The game in hand.

import { Board, span } from "./board.js";
import { Toolbar } from "./buttons.js";
import { openPlayer, PickedPiece, pickCell, picked } from "./corrections.js";
import { Card, html, Icon, shared, useEffect } from "./elements.js";
import { Entry } from "./moves.js";
import { Players } from "./players.js";
import { table } from "./referee.js";
import { boardTurns, TurnButton } from "./seat.js";
import { LivePhoto, Standing } from "./standing.js";

/** With more cells than this along a side, they are too small for a finger. */
const MOST_CELLS_UNZOOMED = 10;
const zoomed = shared(false);

function isLarge(view) {
  const sides = [0, 1].map((axis) => span(view.squares.map(({ at }) => at[axis])));
  return sides.some(([low, high]) => high - low >= MOST_CELLS_UNZOOMED);
}

export function BoardTools({ view }) {
  const isZoomed = zoomed.use();
  return html`
    ${
      isLarge(view) &&
      html`<button class="round" aria-label="Zoom" aria-pressed=${`${isZoomed}`}
        onClick=${() => zoomed.set(!isZoomed)}><${Icon} name="zoom" /></button>`
    }
    <${TurnButton} />`;
}

function GameBoard({ state: { view, names, cells, entries, lesson, swept_off } }) {
  const piece = picked.use();
  const turns = boardTurns.use();
  const isZoomed = zoomed.use();
  if (lesson?.under_way && lesson.layout) return html`<${Board} view=${lesson.layout} />`;
  if (swept_off) return html`<${Board} view=${swept_off} names=${names} turns=${turns} />`;
  if (!view) {
    return html`
      <figure class="watching">
        <${LivePhoto} label="What the referee is watching" />
        <figcaption>What the referee is watching</figcaption>
      </figure>`;
  }
  return html`
    <${Board} view=${view} names=${names} turns=${turns} isZoomed=${isZoomed && isLarge(view)} cells=${cells}
      laid=${entries.findLast(({ kind }) => kind === "foul")?.ghost}
      chosen=${piece?.at} ways=${piece?.isMoving ? [] : piece?.ways.map(({ at }) => at).filter(Boolean)}
      onPick=${({ name }) => pickCell(name)} />`;
}

function Controls({ state: { view, names, buttons, passing } }) {
  const piece = picked.use();
  if (piece) return html`<${PickedPiece} cell=${piece} />`;
  return html`
    <p id="said" class="said" role="status" tabindex=${passing ? 0 : null}>${passing}</p>
    ${view && html`<${Players} view=${view} names=${names} onPick=${openPlayer} />`}
    <${Toolbar} buttons=${buttons} />`;
}

const Moves = ({ state: { entries, names } }) => html`
  <${Card} title="Moves">
    <ol id="moves" class="moves" aria-label="Moves, latest first">
      ${entries.map((entry, index) => html`<li key=${index}><${Entry} entry=${entry} names=${names} /></li>`).reverse()}
    </ol>
  <//>`;

export function Play() {
  const state = table.use();
  useEffect(() => picked.set(null), [state?.stage]);
  const isLesson = state?.lesson?.under_way;
  return html`
    <div class="play">
      <${Standing} />
      ${
        state &&
        html`
          <div class="below">
            <div class="at-table">
              <div id="board" class="on-table"><${GameBoard} state=${state} /></div>
              ${!isLesson && html`<div class="controls"><${Controls} state=${state} /></div>`}
            </div>
            ${!isLesson && state.entries.length > 0 && html`<${Moves} state=${state} />`}
          </div>`
      }
    </div>`;
}
