// Who has won most: overall, in each game, and head to head.

import { Card, capitalised, html, useState } from "./elements.js";
import { attempt, useAnswer } from "./referee.js";
import { Form } from "./sheets.js";

export const NOBODY_YET = "Give the players names, and their wins are counted here.";

/** The first cell of each row is a name, and the rest are numbers. */
export const Scores = ({ headings, rows }) => html`
  <table class="scores">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>
      ${rows.map(
        ([name, ...numbers]) =>
          html`<tr><th scope="row">${name}</th>${numbers.map((each) => html`<td>${each}</td>`)}</tr>`,
      )}
    </tbody>
  </table>`;

export const Leaders = ({ players }) => html`
  <${Scores} headings=${["Name", "Games", "Wins"]}
    rows=${players.map(({ name, games, wins }) => [name, games, wins])} />`;

function Ratings({ players }) {
  const records = players.flatMap(({ name, by_game }) =>
    by_game.map((each) => ({ ...each, name })),
  );
  const rowsOf = (title) =>
    records
      .filter(({ game }) => game === title)
      .sort((a, b) => b.rating - a.rating)
      .map(({ name, games, wins, rating }) => [name, games, wins, rating]);
  return [...new Set(records.map(({ game }) => game))].map(
    (game) => html`
      <${Card} title=${capitalised(game)}>
        <${Scores} headings=${["Name", "Games", "Wins", "Rating"]} rows=${rowsOf(game)} />
      <//>`,
  );
}

const NameChoice = ({ label, players, chosen, onChoose }) => html`
  <label>${label}
    <select onChange=${({ target }) => onChoose(players[target.selectedIndex].name)}>
      ${players.map(({ name }) => html`<option selected=${name === chosen.name}>${name}</option>`)}
    </select>
  </label>`;

function useChosen(players, first) {
  const [wanted, choose] = useState();
  return [players.find(({ name }) => name === wanted) ?? players.at(first), choose];
}

function HeadToHead({ players }) {
  const [player, choose] = useChosen(players, 0);
  const rows = player.head_to_head.map(({ name, wins, losses, ties }) => [
    name,
    wins,
    losses,
    ties,
  ]);
  return html`
    <${Card} title="Head to head">
      <div class="fields"><${NameChoice} label="Player" players=${players} chosen=${player} onChoose=${choose} /></div>
      <${Scores} headings=${["Against", "Won", "Lost", "Tied"]} rows=${rows} />
    <//>`;
}

function Merging({ players, merged, again }) {
  const [one, chooseOne] = useChosen(players, -1);
  const [other, chooseOther] = useChosen(players, 0);
  const undoable = ([name, into]) => html`
    <p class="merged">
      <span>${name} counts as ${into}.</span>
      <button class="pill" onClick=${() => attempt("/standings/split", { name }).then(again)}>Undo</button>
    </p>`;
  return html`
    <${Card} title="Two names, one person?">
      ${
        players.length > 1 &&
        html`
          <${Form} path="/standings/merge" body=${{ name: one.name, into: other.name }} onDone=${again}>
            <${NameChoice} label="Count" players=${players} chosen=${one} onChoose=${chooseOne} />
            <${NameChoice} label="As" players=${players} chosen=${other} onChoose=${chooseOther} />
            <button>Merge the names</button>
          <//>`
      }
      ${merged.map(undoable)}
    <//>`;
}

export function Standings({ isReadOnly }) {
  const { answer, error, again } = useAnswer("/standings");
  if (!answer) return html`<p class="trouble" role="alert">${error}</p>`;
  const { players, merged } = answer;
  const mayMerge = !isReadOnly && (players.length > 1 || merged.length > 0);
  return html`
    ${
      players.length
        ? html`
          <${Card} title="All games" id="leaders"><${Leaders} players=${players} /><//>
          <${Ratings} players=${players} />
          <${HeadToHead} players=${players} />`
        : html`<p class="quiet">${NOBODY_YET}</p>`
    }
    ${mayMerge && html`<${Merging} players=${players} merged=${merged} again=${again} />`}`;
}
