// The board's corners, given by hand: drawn with their cells, and four handles to drag.

import { Heading, html, useRef, useState } from "./elements.js";
import { outline, Photo } from "./photo.js";
import { attempt, usePolled } from "./referee.js";
import { Form } from "./sheets.js";
import { toast } from "./toast.js";

export const CAMERA_MS = 300;
const PLACES = ["Top left", "Top right", "Bottom right", "Bottom left"];
const UNIT_SQUARE = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];
const FIRST_GUESS = {
  width: 10,
  height: 10,
  columns: 5,
  rows: 5,
  pixels: [
    [3, 2],
    [7, 2],
    [7, 8],
    [3, 8],
  ],
};
const NUDGES = { ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0] };
const NUDGE_SHARE = 0.004;
const HANDLE_SHARE = 0.06;
const MOST_CELLS = 10;

/** Takes a point of the unit square into the four-sided figure, in perspective. */
function perspective([a, b, c, d]) {
  const cross = (u, v) => u[0] * v[1] - u[1] * v[0];
  const [bc, dc, skew] = [
    [b[0] - c[0], b[1] - c[1]],
    [d[0] - c[0], d[1] - c[1]],
    [a[0] - b[0] + c[0] - d[0], a[1] - b[1] + c[1] - d[1]],
  ];
  const [g, h] = [cross(skew, dc), cross(bc, skew)].map((area) => area / (cross(bc, dc) || 1));
  return (u, v) =>
    a.map(
      (start, n) =>
        (start + u * (b[n] * (1 + g) - start) + v * (d[n] * (1 + h) - start)) / (1 + g * u + h * v),
    );
}

/** Saved corners may be from a picture of another size. */
const fitted = ({ pixels, width, height }, size) =>
  pixels.map(([x, y]) => [(x * size[0]) / width, (y * size[1]) / height]);

function cellsWithin(pixels, columns, rows) {
  const toPicture = perspective(pixels);
  const cell = (_, n) =>
    UNIT_SQUARE.map(([u, v]) =>
      toPicture(((n % columns) + u) / columns, (Math.floor(n / columns) + v) / rows),
    );
  const cells = Array.from({ length: columns * rows }, cell);
  return [cells.map((corners) => outline(corners, "line")), outline(pixels, "edge")];
}

export const drawCorners = (corners, size) =>
  cellsWithin(fitted(corners, size), corners.columns, corners.rows);

function Handle({ place, point: [x, y], size, onMove }) {
  const move = (point) =>
    onMove(point.map((n, axis) => Math.round(Math.min(Math.max(n, 0), size[axis]))));
  function drag({ target, pointerId, clientX, clientY }) {
    if (!target.hasPointerCapture(pointerId)) return;
    const point = new DOMPoint(clientX, clientY).matrixTransform(target.getScreenCTM().inverse());
    move([point.x, point.y]);
  }
  function nudge(event) {
    const way = NUDGES[event.key];
    if (!way) return;
    event.preventDefault();
    const far = Math.ceil(size[0] * NUDGE_SHARE) * (event.shiftKey ? 8 : 1);
    move([x + way[0] * far, y + way[1] * far]);
  }
  return html`
    <circle class="handle" cx=${x} cy=${y} r=${Math.max(...size) * HANDLE_SHARE} tabindex="0" role="button"
      aria-label="${place} corner, ${Math.round(x)} across, ${Math.round(y)} down"
      onPointerDown=${({ target, pointerId }) => target.setPointerCapture(pointerId)}
      onPointerMove=${drag} onKeyDown=${nudge} />`;
}

export function CornerEditor({ overview: { corners: saved } }) {
  const holder = useRef();
  const shot = usePolled("/set-up/camera", CAMERA_MS, holder);
  const [corners, setCorners] = useState(saved ?? FIRST_GUESS);
  const { columns, rows } = corners;
  const size = shot?.size;
  const pixels = size ? fitted(corners, size) : [];

  function leave(thanks) {
    location.hash = "set-up";
    toast(thanks);
  }
  async function forget() {
    if (await attempt("/set-up/corners", { forget: true }))
      leave("The referee finds the grid itself.");
  }
  const handle = (point, index) => html`
    <${Handle} place=${PLACES[index]} point=${point} size=${size}
      onMove=${(to) =>
        setCorners({
          ...corners,
          width: size[0],
          height: size[1],
          pixels: Object.assign([...pixels], { [index]: to }),
        })} />`;
  const count = (label, name) => html`
    <label>${label}
      <select value=${corners[name]} onChange=${({ target }) => setCorners({ ...corners, [name]: Number(target.value) })}>
        ${Array.from({ length: MOST_CELLS }, (_, n) => html`<option value=${n + 1}>${n + 1}</option>`)}
      </select>
    </label>`;
  return html`
    <${Heading} title="Corners" back="#set-up" />
    <div class="aiming">
      <small>Only if the grid is not found. Drag each handle to an outer corner of the board, until the drawn cells lie on its own.</small>
      <div id="aim" class="aim editing" ref=${holder}>
        <${Photo} shot=${shot} label="The corners of the board">
          ${size && [cellsWithin(pixels, columns, rows), pixels.map(handle)]}
        <//>
      </div>
      <${Form} path="/set-up/corners" body=${{ pixels, columns, rows }} onDone=${() => leave("The corners are saved.")}>
        <div class="counts">${count("Columns", "columns")}${count("Rows", "rows")}</div>
        <div class="buttons">
          <a class="button" href="#set-up">Cancel</a>
          ${saved && html`<button type="button" onClick=${forget}>Use no corners</button>`}
          <button class="primary">Save corners</button>
        </div>
      <//>
    </div>`;
}
