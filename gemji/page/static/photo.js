// A picture from the camera, with outlines laid over it. Lengths are its own pixels.

import { among, span } from "./board.js";
import { html } from "./elements.js";

const MARGIN = 0.07;

/** Turns the picture as the board is turned, and crops it to a square about the board. */
function closeUp({ cells, north = 0 }, turns) {
  const degrees = 90 * turns - north;
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  const turned = cells
    .flatMap(({ corners }) => corners)
    .map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
  const ends = [0, 1].map((axis) => span(turned.map((corner) => corner[axis])));
  const side = Math.max(...ends.map(([low, high]) => high - low)) * (1 + 2 * MARGIN);
  const [left, top] = ends.map(([low, high]) => (low + high - side) / 2);
  return { viewBox: `${left} ${top} ${side} ${side}`, transform: `rotate(${degrees})` };
}

export const outline = (corners, kind) =>
  html`<polygon points=${corners.join(" ")} class=${kind} />`;

/** With `turns` and the game's cells, it matches the drawn board; else it is the whole picture. */
export function Photo({ shot, label, turns, marked = [], hasGrid, children }) {
  if (!shot?.picture)
    return html`<div class="photo"><small>${shot ? "No picture" : ""}</small></div>`;
  const { size, cells = [], watched = [] } = shot;
  const isClose = turns !== undefined && cells.length > 0;
  const { viewBox, transform } = isClose
    ? closeUp(shot, turns)
    : { viewBox: `0 0 ${size.join(" ")}` };
  const atFault = cells.find(({ at }) => among(marked.slice(0, 1), at));
  return html`
    <div class="photo">
      <svg viewBox=${viewBox} role=${children ? "group" : "img"} aria-label=${label}>
        <g transform=${transform}>
          <image href=${shot.picture} width=${size[0]} height=${size[1]} />
          ${hasGrid && cells.map(({ corners }) => outline(corners, "line"))}
          ${watched.map((corners) => outline(corners, "watched"))}
          ${atFault && [outline(atFault.corners, "halo"), outline(atFault.corners, "faulty")]}
          ${children}
        </g>
      </svg>
    </div>`;
}
