// The club's screen: every table, the round robin and the standings.

import { ClubTables } from "./club-tables.js";
import { Card, html, render, shared } from "./elements.js";
import { SpectatorsInvitation } from "./invitations.js";
import { ask } from "./referee.js";
import { CurrentRound, RoundRobin } from "./round-robin.js";
import { openSheet, Sheet } from "./sheets.js";
import { Leaders, NOBODY_YET, Standings } from "./standings.js";

const POLL_MS = 700;
const MOST_LEADERS = 25;
const club = shared({ tables: [], standings: [], linked: true });

/** Each answer holds only the tables that have changed since the one before. */
async function poll() {
  const before = club.get();
  try {
    const answer = await ask(`/screen?run=${before.run}&since=${before.serial}`);
    const known = new Map([...before.tables, ...answer.changed].map((each) => [each.table, each]));
    club.set({ ...answer, tables: answer.order.map((name) => known.get(name)) });
  } catch (error) {
    club.set({ ...before, trouble: error.message });
  }
  setTimeout(poll, POLL_MS);
}

function Pairings() {
  const { round_robin: paired, standings, is_owner: isOwner } = club.use();
  return html`<${RoundRobin} paired=${paired} known=${standings} isOwner=${isOwner} />`;
}

const Spectators = () => html`
  <${SpectatorsInvitation}><p>Start the club with --network, and phones can watch.</p><//>`;

function Top({ state: { tables, linked, trouble, is_owner: isOwner } }) {
  const warning = trouble ?? (linked ? "" : "No answer from the broker. Trying again…");
  const opener = (title, Content, props) =>
    html`<button class="pill" onClick=${() => openSheet(title, Content, props)}>${title}</button>`;
  return html`
    <header>
      <img src="/icon.svg" alt="" />
      <h1>GEMJI <span>${tables.length === 1 ? "1 table" : `${tables.length} tables`}</span></h1>
      <p class="trouble" role="status">${warning}</p>
      ${opener("Standings", Standings, { isReadOnly: !isOwner })}
      ${opener("Round robin", Pairings)}
      ${isOwner && opener("Spectators", Spectators)}
    </header>`;
}

function Club() {
  const state = club.use();
  const { tables, now, standings, round_robin: paired } = state;
  return html`
    <${Top} state=${state} />
    <main>
      <${ClubTables} tables=${tables} now=${now} />
      <aside aria-label="Scores" tabindex="0">
        ${paired && html`<${CurrentRound} paired=${paired} />`}
        <${Card} title="Standings" id="club-leaders">
          ${
            standings.length
              ? html`<${Leaders} players=${standings.slice(0, MOST_LEADERS)} />`
              : html`<p class="quiet">${NOBODY_YET}</p>`
          }
        <//>
      </aside>
    </main>
    <${Sheet} />`;
}

render(html`<${Club} />`, document.getElementById("page"));
poll();
