// The club's round robin: who plays whom, and the points so far.

import { Card, html, useState } from "./elements.js";
import { confirmFirst, Form, send } from "./sheets.js";
import { Scores } from "./standings.js";

const inHalves = (points) => `${points}`.replace(/^0\.5|\.5/, "½");

const Round = ({ round: { games, sits_out: resting } }) => html`
  <ul class="pairings">
    ${games.map(
      ({ names, score }) => html`
        <li><span>${names[0]}</span><b>${score?.map(inHalves).join("–") ?? "v"}</b><span>${names[1]}</span></li>`,
    )}
  </ul>
  ${resting && html`<small>${resting} sits out.</small>`}`;

export function CurrentRound({ paired: { rounds, current, points } }) {
  const isOver = current === null;
  return html`
    <${Card} id="round" title=${isOver ? "The round robin is over" : `Round ${current + 1} of ${rounds.length}`}>
      ${!isOver && html`<${Round} round=${rounds[current]} />`}
      <${Scores} headings=${["Name", "Points"]} rows=${points.map(([name, won]) => [name, inHalves(won)])} />
    <//>`;
}

function NewRoundRobin({ known }) {
  const [typed, setTyped] = useState(known.map(({ name }) => name).join(", "));
  return html`
    <${Form} path="/round-robin" body=${{ players: typed.split(/[,;\n]/) }}>
      <label for="entrants">Who is playing?</label>
      <textarea id="entrants" rows="4" required value=${typed} placeholder="Ann, Bo, Cy, Di"
        onInput=${({ target }) => setTyped(target.value)} />
      <small>Each pair takes any table and gives its names there. The result comes by itself.</small>
      <button class="primary">Pair them</button>
    <//>`;
}

export function RoundRobin({ paired, known, isOwner }) {
  if (!paired)
    return isOwner ? html`<${NewRoundRobin} known=${known} />` : html`<p>None is under way.</p>`;
  const question = "Its pairings and points go. The games stay in the standings.";
  const end = () => confirmFirst("End it", question, () => send("/round-robin", { players: [] }));
  return html`
    <small>The player on the left begins.</small>
    ${paired.rounds.map((round, index) => html`<${Card} title="Round ${index + 1}"><${Round} round=${round} /><//>`)}
    ${isOwner && html`<button class="danger" onClick=${end}>End the round robin</button>`}`;
}
