// Choosing the next game.

import { capitalised, html, Segments, useState } from "./elements.js";
import { table, useAnswer } from "./referee.js";
import { Form, openSheet } from "./sheets.js";

export const LONGEST_NAME = 24;

function Choices({ games, first }) {
  const [wish, setWish] = useState(first);
  const change = (changes) => setWish((before) => ({ ...before, ...changes }));
  const game = games.find(({ name }) => name === wish.game) ?? games[0];
  const players = game.players.includes(wish.players) ? wish.players : game.players[0];
  const rules = wish.rules.filter((rule) => rule in game.rules);
  const names = Array.from({ length: players }, (_, index) => wish.names[index] ?? "");
  const solo = game.levels.includes(wish.solo) ? wish.solo : "";
  const { view } = table.use();

  const nameField = (name, index) => html`
    <label>Player ${index + 1}
      <input value=${name} maxlength=${LONGEST_NAME} placeholder="Name"
        onInput=${({ target }) => change({ names: Object.assign([...names], { [index]: target.value }) })} />
    </label>`;
  const ruleField = ([rule, meaning]) => html`
    <label class="tick">
      <input type="checkbox" checked=${rules.includes(rule)}
        onChange=${({ target }) =>
          change({
            rules: target.checked ? [...rules, rule] : rules.filter((each) => each !== rule),
          })} />
      <span>${capitalised(meaning)}<small>House rule: ${rule}</small></span>
    </label>`;
  return html`
    <${Form} path="/new-game" body=${{ game: game.name, players, names, rules, solo }}>
      <${Segments} legend="Game" options=${games.map(({ name, title }) => [name, title])}
        chosen=${game.name} onChoose=${(name) => change({ game: name })} />
      ${
        game.players.length > 1 &&
        html`<${Segments} legend="Players" options=${game.players.map((count) => [count, count])}
          chosen=${players} onChoose=${(count) => change({ players: count })} />`
      }
      ${
        game.levels.length > 0 &&
        html`<${Segments} legend="Play against the referee" chosen=${solo}
          options=${[["", "No"], ...game.levels.map((level) => [level, capitalised(level)])]}
          onChoose=${(level) => change({ solo: level })} />`
      }
      ${names.map(nameField)}
      ${Object.entries(game.rules).map(ruleField)}
      ${view && !view.result && html`<small>The game in hand stays under Games, unfinished.</small>`}
      <button class="primary">Start</button>
    <//>`;
}

function NewGame({ game }) {
  const { answer: games, error } = useAnswer("/rules");
  const first = { ...table.get().next, ...(game && { game }) };
  return games ? html`<${Choices} games=${games} first=${first} />` : html`<p>${error}</p>`;
}

export const openNewGame = (game) => openSheet("New game", NewGame, { game });
