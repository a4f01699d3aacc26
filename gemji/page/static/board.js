// Draws any game's position from its view. One unit is one cell, and rows run up.

import { classes, html, useLayoutEffect, useRef, useState } from "./elements.js";
import { box, describe, drawSquare, figure, STEPS, tile, upright } from "./squares.js";

const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
const FARTHEST_OFF_BOARD = 2;

export const among = (cells, [column, row]) =>
  (cells ?? []).some((cell) => cell[0] === column && cell[1] === row);
export const span = (numbers) => [Math.min(...numbers), Math.max(...numbers)];

const points = (cells) => cells.map(([column, row]) => `${column},${-row}`).join(" ");
const place = ([column, row]) => `translate(${column} ${-row})`;
const onCell = (cell, ...parts) => html`<g transform=${place(cell)}>${parts}</g>`;

function fences({ at, things = [] }) {
  const edge = ([x, y]) => `M${(x - y) / 2} ${(y - x) / 2}L${(x + y) / 2} ${(y + x) / 2}`;
  const sides = things.find(({ shape }) => shape === "fence")?.sides ?? "";
  const path = [...sides].map((side) => edge(STEPS[side])).join("");
  return path && onCell(at, html`<path d=${path} class="fence" />`);
}

/** Of a foul's cells, the first is the one at fault. */
function marks(cells, isFoul) {
  const sign = isFoul ? "M-.06-.06l.12.12m0-.12l-.12.12" : "M0-.075v.07m0 .08v0";
  const flag = upright(
    html`<g transform="translate(.4 -.4)"><circle r="0.16" /><path d=${sign} /></g>`,
  );
  const mark = (cell, index) => html`
    <g transform=${place(cell)} class=${classes("mark", isFoul && "at-fault")}>
      ${isFoul && index ? box(0.97, "ring beside", 0.14) : [box(0.97, "ring", 0.14), flag]}
    </g>`;
  return cells.map(mark).reverse();
}

/** The tile of a foul, which lies on the table but is no part of the game. */
function ghost(view, laid) {
  if (!laid || !among(view.marked, laid.at)) return null;
  const isHidden = view.squares.some(
    (square) => among([laid.at], square.at) && square.things?.some((thing) => thing.tile),
  );
  return !isHidden && onCell(laid.at, tile({ colour: "ghost", strokes: laid.strokes }));
}

/** Stops short at both ends, so that the piece and the last cell can still be read. */
function trimmed(path) {
  const toward = (from, to) => {
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
    return from.map((number, axis) => number + (0.3 * (to[axis] - number)) / length);
  };
  return [toward(path[0], path[1]), ...path.slice(1, -1), toward(path.at(-1), path.at(-2))];
}

const route = (path = []) =>
  path.length > 0 && [
    path.length > 1 && html`<polyline points=${points(trimmed(path))} class="route" />`,
    onCell(path.at(-1), html`<circle r="0.3" class="route" />`),
  ];

function labels(squares, { left, bottom, letter }) {
  const columns = new Map(squares.map(({ at, name }) => [at[0], name[0]]));
  const rows = new Map(squares.map(({ at, name }) => [at[1], name.slice(1)]));
  const label = (cell, text) => onCell(cell, upright(figure(text, letter, "label")));
  const out = 0.5 + letter * 0.85;
  return [
    [...columns].map(([column, text]) => label([column, bottom - out], text)),
    [...rows].map(([row, text]) => label([left - out, row], text)),
  ];
}

/** What is drawn: the board, and marks beside it, which are pulled in if they lie far off. */
function frameOf(squares, wanted, turns) {
  const own = [0, 1].map((axis) => span(squares.map(({ at }) => at[axis])));
  const near = (number, axis) =>
    Math.min(
      Math.max(number, own[axis][0] - FARTHEST_OFF_BOARD),
      own[axis][1] + FARTHEST_OFF_BOARD,
    );
  const marked = wanted.map((cell) => cell.map(near));
  const [[left, right], [bottom, top]] = own.map((ends, axis) =>
    span([...ends, ...marked.map((cell) => cell[axis])]),
  );
  const sides = [right - left + 1, top - bottom + 1];
  const letter = Math.max(...sides, 5) * 0.034;
  const [width, height] = (turns % 2 ? sides.reverse() : sides).map((side) => side + 3.5 * letter);
  return {
    ...{ marked, left, bottom, letter },
    viewBox: `${-width / 2} ${-height / 2} ${width} ${height}`,
    transform: `rotate(${90 * turns}) translate(${-(left + right) / 2} ${(top + bottom) / 2})`,
  };
}

function cellLabel(view, square, names, ways) {
  const notes = [
    among(view.marked, square.at) && "foul",
    among(view.last, square.at) && "last move",
    among(ways, square.at) && "can be reached",
  ];
  const words = `${square.name}: ${describe(square, names)}`;
  return [words, ...notes.filter(Boolean)].join(", ");
}

/** The board is one stop for the Tab key, and the arrows move within it. */
function useKeys(squares, turns, onPick) {
  const [latest, setLatest] = useState();
  const stop = squares.find(({ name }) => name === latest) ?? squares[0];
  function onKey(event, square) {
    if (ARROWS.includes(event.key)) {
      const [right, down] = Object.values(STEPS)[(ARROWS.indexOf(event.key) + 4 - turns) % 4];
      const next = squares.find(({ at }) =>
        among([[square.at[0] + right, square.at[1] - down]], at),
      );
      event.currentTarget.parentNode.querySelector(`[data-cell="${next?.name}"]`)?.focus();
      setLatest((next ?? square).name);
    } else if (event.key === "Enter" || event.key === " ") onPick(square);
    else return;
    event.preventDefault();
  }
  return (square) => ({
    role: "button",
    tabindex: square === stop ? 0 : -1,
    onClick: () => onPick(square),
    onKeyDown: (event) => onKey(event, square),
  });
}

/** While zoomed, scrolls to where the play is, each time that it moves. */
function useFollowing(view, isZoomed, turns) {
  const holder = useRef();
  const focus = view.squares.find(({ at }) =>
    among([view.marked[0] ?? view.last.at(-1) ?? []], at),
  );
  useLayoutEffect(() => {
    if (!isZoomed) return;
    const board = holder.current;
    const target = board.querySelector(`[data-cell="${focus?.name}"]`) ?? board.firstChild;
    const [inner, outer] = [target, board].map((each) => each.getBoundingClientRect());
    board.scrollBy(
      inner.x + inner.width / 2 - outer.x - outer.width / 2,
      inner.y + inner.height / 2 - outer.y - outer.height / 2,
    );
  }, [isZoomed, focus?.name, turns]);
  return holder;
}

/** `turns` are quarters, clockwise. `cells` are marked while no foul is. */
export function Board({
  view,
  names,
  turns = 0,
  isZoomed,
  cells = [],
  laid,
  chosen,
  ways,
  onPick,
}) {
  const { squares } = view;
  const isFoul = view.marked.length > 0;
  const frame = frameOf(squares, isFoul ? view.marked : cells, turns);
  const pickable = useKeys(squares, turns, onPick);
  const holder = useFollowing(view, isZoomed, turns);
  const cell = (square) => html`
    <g key=${square.name} transform=${place(square.at)} data-cell=${square.name}
      aria-label=${cellLabel(view, square, names, ways)}
      ...${onPick ? pickable(square) : { role: "img" }}>${box(1, "touch")}</g>`;
  return html`
    <div class=${classes("board", `turned-${turns}`, isZoomed && "zoomed")} ref=${holder}>
      <svg viewBox=${frame.viewBox} role="group" aria-label="${view.title} board">
        <g transform=${frame.transform}>
          <g aria-hidden="true">${squares.map((each) => onCell(each.at, drawSquare(each)))}</g>
          <g>${squares.map(cell)}</g>
          <g class="over" aria-hidden="true">
            ${ghost(view, laid)}
            ${labels(squares, frame)}
            ${(view.rails ?? []).map((rail) => html`<polyline points=${points(rail)} class="rail" />`)}
            ${squares.map(fences)}
            ${!frame.marked.length && view.last.map((at) => onCell(at, box(0.97, "last", 0.14)))}
            ${chosen && onCell(chosen, box(0.97, "chosen", 0.14))}
            ${ways?.map((at) => onCell(at, html`<circle r="0.34" class="way" />`))}
            ${route(view.path)}
            ${marks(frame.marked, isFoul)}
          </g>
        </g>
      </svg>
    </div>`;
}
