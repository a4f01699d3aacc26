// What lies on one cell, drawn and in words. One unit is one cell.

import { html } from "./elements.js";

export const STEPS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0] };
const COMPASS = { N: "north", E: "east", S: "south", W: "west" };
// A player is known by shape and number as well as colour: corners, and the first in degrees.
const SHAPES = [
  [40, 0],
  [4, 0],
  [6, 0],
  [5, -90],
];
const CROSS = "M-.28-.28l.56.56m0-.56l-.56.56";
const BRICKS = "M-.4-.13h.8M-.4 .13h.8M0-.4v.27M0 .13v.27M-.2-.13v.26M.2-.13v.26";

export const box = (side, kind, rx = 0.12) =>
  html`<rect x=${-side / 2} y=${-side / 2} width=${side} height=${side} rx=${rx} class=${kind} />`;

/** Stays the right way up however the board is turned. */
export const upright = (...parts) => html`<g class="upright">${parts}</g>`;

export const figure = (text, size, kind, x = 0, y = 0) =>
  html`<text transform="translate(${x} ${y}) scale(${size / 20})" y="7" class=${kind}>${text}</text>`;

function pawn(player) {
  const [corners, start] = SHAPES[player - 1] ?? SHAPES[0];
  const reach = 0.31 * (1 + 2.8 / corners ** 2);
  const points = Array.from({ length: corners }, (_, corner) => {
    const angle = (start / 180 + (2 * corner) / corners) * Math.PI;
    return `${reach * Math.cos(angle)},${reach * Math.sin(angle)}`;
  });
  return html`
    <polygon points=${points.join(" ")} class="pawn player-${player}" />
    ${figure(player, 0.38, "on-pawn")}`;
}

const stack = (count) => html`
  <circle cx="0.29" cy="0.29" r="0.19" class="stack" />
  ${figure(`×${count}`, 0.21, "on-stack", 0.29, 0.29)}`;

export const Badge = ({ player }) =>
  html`<svg viewBox="-.4 -.4 .8 .8" class="badge" aria-hidden="true">${player && pawn(player)}</svg>`;

export function tile({ colour, strokes = "" }) {
  const path = [...strokes].map((side) => `M0 0L${STEPS[side].map((step) => step * 0.465)}`);
  return html`
    <g class="tile ${colour}">
      ${box(0.93, "face")}
      ${strokes && html`<path d=${path.join("")} class="stroke" /><circle r="0.075" />`}
    </g>`;
}

function numbered({ number = "?" }, isCovered) {
  const written = isCovered
    ? figure(number, 0.21, "count", -0.3, -0.29)
    : figure(number, 0.42, "count");
  return html`<g class="tile black">${box(0.93, "face")}${upright(written)}</g>`;
}

/** Fences are not here: they lie across two cells, so the board draws them over all. */
const DRAWINGS = {
  floor: () => box(0.93, "goal"),
  tile: (thing) => tile(thing.tile),
  number: numbered,
  ring: ({ player }) => box(0.9, `home player-${player}`, 0.09),
  disc: ({ player }) => html`<circle r="0.34" class="token player-${player}" />`,
  cross: ({ player }) => html`<path d=${CROSS} class="cross player-${player}" />`,
  bricks: () => upright(box(0.8, "wall", 0.08), html`<path class="bricks" d=${BRICKS} />`),
  pawn: ({ player, number }) => upright(pawn(player), number > 1 && stack(number)),
};

export function drawSquare({ things = [] }) {
  const isCovered = things.some(({ shape }) => shape === "pawn" || shape === "bricks");
  return [box(0.93, "empty"), things.map((thing) => DRAWINGS[thing.shape]?.(thing, isCovered))];
}

export function describe({ things = [] }, names = []) {
  const sides = (letters) => [...letters].map((side) => COMPASS[side]).join(", ");
  function told({ name, shape, player, number, tile: face, sides: along }) {
    if (face)
      return `${face.colour} ${name}, ${face.strokes ? `strokes ${sides(face.strokes)}` : "blank"}`;
    if (shape === "number") return `${name} ${number ?? "unread"}`;
    const owner = player && `of ${names[player - 1] ?? `Player ${player}`}`;
    return [number > 1 ? `${number} ${name}s` : name, owner, along && sides(along)]
      .filter(Boolean)
      .join(" ");
  }
  return things.map(told).join(", ") || "empty";
}
