// The game for a television, or for a spectator's phone. Nothing here can change it.

import { Board } from "./board.js";
import { classes, html, render, useRef } from "./elements.js";
import { Entry } from "./moves.js";
import { Photo } from "./photo.js";
import { Players } from "./players.js";
import { isOffline, listen, table, useAnswer, usePolled } from "./referee.js";
import { Leaders } from "./standings.js";

const CAMERA_MS = 1000;
const MOST_MOVES = 12;
const MOST_LEADERS = 10;
const OFFLINE = { kind: "trouble", headline: "No answer from the table", detail: "Trying again…" };

function Camera({ marked }) {
  const holder = useRef();
  const shot = usePolled("/tv/camera", CAMERA_MS, holder);
  return html`
    <div class=${classes("camera", shot?.picture && "shown")} ref=${holder}>
      ${shot?.picture && html`<${Photo} shot=${shot} label="The table now" turns=${0} marked=${marked} />`}
    </div>`;
}

function Winners() {
  const players = useAnswer("/tv/standings").answer?.players ?? [];
  return (
    players.length > 0 &&
    html`<div class="winners"><${Leaders} players=${players.slice(0, MOST_LEADERS)} /></div>`
  );
}

const Moves = ({ entries, names }) => html`
  <ol class="moves" aria-label="Moves, latest first">
    ${entries
      .slice(-MOST_MOVES)
      .reverse()
      .map((entry) => html`<li><${Entry} entry=${entry} names=${names} /></li>`)}
  </ol>`;

function Television() {
  const { view, names, entries, cells, note } = table.use() ?? {};
  const { kind, kicker, headline, detail } = isOffline.use() ? OFFLINE : (note ?? {});
  const laid = entries?.findLast((entry) => entry.kind === "foul")?.ghost;
  return html`
    <main>
      <div class="arena">
        ${
          view
            ? html`<${Board} view=${view} names=${names} cells=${cells} laid=${laid} />`
            : html`<div class="board idle"><img src="/icon.svg" alt="" />GEMJI</div>`
        }
      </div>
      <div class="beside-board">
        <div class="news ${kind}" aria-live="polite">
          <p class="kicker">${kicker}</p>
          <h1>${headline ?? "Connecting…"}</h1>
          ${["foul", "trouble"].includes(kind) && html`<p>${detail}</p>`}
        </div>
        ${view && html`<${Players} view=${view} names=${names} />`}
        <div class="rest">
          <${Camera} marked=${view?.marked} />
          ${view && !view.result ? html`<${Moves} entries=${entries} names=${names} />` : html`<${Winners} />`}
        </div>
      </div>
    </main>`;
}

render(html`<${Television} />`, document.getElementById("page"));
listen("/tv/events");
