// Every table of the club, as large as the room on the screen allows.

import { Board } from "./board.js";
import { TimeLeft } from "./clock.js";
import { classes, html, useLayoutEffect, useMemo, useRef, useState } from "./elements.js";
import { Badge } from "./squares.js";

/** A card's height, with its board's side as 1. */
const CARD_HEIGHT = 1.25;
/** With less room than this, a card leaves out its players. */
const ROOMY_PIXELS = 190;

/** Its kind, and its words. */
function statusOf({ alive, step, seeing, game, names, finished, winner, foul, to_move }) {
  if (finished) return ["won", winner ? `${names[winner - 1]} wins` : "A tie"];
  if (alive === false) return ["away", "Offline"];
  if (!seeing) return ["foul", "Cannot see"];
  if (!game || step === "set-up") return ["away", "No game"];
  if (step === "play-on") return ["away", "Paused"];
  return foul ? ["foul", "Foul"] : ["playing", `${names[to_move - 1]} to play`];
}

function secondsLeft({ clock, alive }, player, now) {
  if (clock?.left[player - 1] === undefined) return undefined;
  const since = clock.running === player && alive ? now - clock.heard_at : 0;
  return Math.max(Math.ceil(clock.left[player - 1] - since), 0);
}

function TableCard({ table, now }) {
  const { view, names } = table;
  const [kind, words] = statusOf(table);
  // A hundred boards are too many to draw again at each tick of the clocks.
  const board = useMemo(() => view && html`<${Board} view=${view} names=${names} />`, [table]);
  const seat = (name, index) => html`
    <li>
      <${Badge} player=${index + 1} /><span>${name}</span>
      <${TimeLeft} seconds=${secondsLeft(table, index + 1, now)} />
    </li>`;
  const about = table.alive === false && table.finished ? "Offline" : table.title;
  return html`
    <li class="club-table is-${kind}" data-table=${table.table}>
      <h2><span>${table.table}</span><small>${about}</small></h2>
      <div class="small-board">${board ?? html`<div class="board" />`}</div>
      <p class="status">${words}</p>
      <ul class="seats">${names.map(seat)}</ul>
    </li>`;
}

function bestGrid(count, { width, height }) {
  const grids = Array.from({ length: count }, (_, index) => {
    const [columns, rows] = [index + 1, Math.ceil(count / (index + 1))];
    return { columns, rows, side: Math.min(width / columns, height / rows / CARD_HEIGHT) };
  });
  return grids.sort((a, b) => b.side - a.side)[0] ?? {};
}

export function ClubTables({ tables, now }) {
  const holder = useRef();
  const [room, setRoom] = useState({ width: 1, height: 1 });
  useLayoutEffect(() => {
    const watcher = new ResizeObserver(([{ contentRect }]) => setRoom(contentRect));
    watcher.observe(holder.current);
    return () => watcher.disconnect();
  }, []);
  const { columns, rows, side } = bestGrid(tables.length, room);
  return html`
    <div class="hall" ref=${holder}>
      ${!tables.length && html`<p class="quiet">No table yet. Start each with gemji watch --mqtt.</p>`}
      <ul class=${classes("club-tables", side < ROOMY_PIXELS && "crowded")}
        style=${{ "--columns": `${columns}`, "--rows": `${rows}`, "--side": `${side}px` }}>
        ${tables.map((table) => html`<${TableCard} key=${table.table} table=${table} now=${now} />`)}
      </ul>
    </div>`;
}
