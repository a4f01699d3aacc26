// Putting the referee right: a cell, where a piece stands, and what it holds true of a player.

import { capitalised, html, Segments, shared, useState } from "./elements.js";
import { LONGEST_NAME } from "./new-game.js";
import { attempt, table } from "./referee.js";
import { boardTurns, NEAR_SIDES, turnBoard } from "./seat.js";
import { closeSheet, Form, openSheet, send } from "./sheets.js";
import { describe, drawSquare } from "./squares.js";

const MOST_SEGMENTS = 5;

/** The piece that was tapped, as `/cells` tells of it, with `isMoving` once it is to be put right. */
export const picked = shared(null);

const correct = (name, value) => attempt("/correct", { name, value });

function CellChoices({ cell }) {
  const { names } = table.use();
  const turns = boardTurns.use();
  const choice = ({ value, square }) => html`
    <button aria-label="${value}: ${describe(square, names)}"
      onClick=${() => send("/correct", { name: cell.name, value })}>
      <svg class="turned-${turns}" viewBox="-.56 -.56 1.12 1.12" aria-hidden="true">
        <g transform="rotate(${90 * turns})">${drawSquare(square)}</g>
      </svg>
      ${!square.things?.some(({ tile }) => tile?.strokes) && value}
    </button>`;
  const returning = (player) => html`
    <button onClick=${() => send("/piece", { player, from: null, to: cell.name })}>
      ${`A ${cell.piece} of ${names[player - 1]} is here, not ${cell.off_board}`}
    </button>`;
  return html`<div class="choices">${cell.choices.map(choice)}</div>${cell.returning.map(returning)}`;
}

function openCell(cell) {
  picked.set(null);
  openSheet(`What lies on ${cell.name}?`, CellChoices, { cell });
}

async function putPiece(to) {
  const { owner, name } = picked.get();
  if (await attempt("/piece", { player: owner, from: name, to })) picked.set(null);
}

export async function pickCell(name, isMoving = false) {
  if (picked.get()?.isMoving) return putPiece(name);
  if (picked.get()?.name === name) return picked.set(null);
  const cell = await attempt(`/cells/${name}`);
  if (cell?.owner) picked.set({ ...cell, isMoving });
  else if (cell) openCell(cell);
}

/** Takes the place of the buttons under the board while a piece is picked. */
export function PickedPiece({ cell }) {
  const ends = cell.ways.map((way) => way.name).join(", ");
  const cancel = html`<button onClick=${() => picked.set(null)}>Cancel</button>`;
  if (cell.isMoving) {
    return html`
      <p class="picked" role="status">Tap the cell where the ${cell.piece} from ${cell.name} stands.</p>
      <div class="buttons">
        <button onClick=${() => putPiece(null)}>It is ${cell.off_board}</button>${cancel}
      </div>`;
  }
  return html`
    <p class="picked" role="status">
      ${ends ? `From ${cell.name} to ${ends}.` : `No move from ${cell.name} now.`}
    </p>
    <div class="buttons">
      <button onClick=${() => picked.set({ ...cell, isMoving: true })}>It stands elsewhere</button>
      ${cell.choices.length > 0 && html`<button onClick=${() => openCell(cell)}>Correct ${cell.name}</button>`}
      ${cancel}
    </div>`;
}

function FactField({ fact: { name, value, key, choices } }) {
  const legend = capitalised(name);
  if (choices.length <= MOST_SEGMENTS) {
    return html`<${Segments} legend=${legend} options=${choices.map((each) => [each, capitalised(each)])}
      chosen=${value} onChoose=${(each) => each !== value && correct(key, each)} />`;
  }
  const step = (by, sign, label) => {
    const next = choices[choices.indexOf(value) + by];
    return html`<button aria-label="${label} ${name}" disabled=${!next}
      onClick=${() => correct(key, next)}>${sign}</button>`;
  };
  return html`
    <fieldset class="segments">
      <legend>${legend}</legend>
      ${step(-1, "−", "Fewer")}<output>${value}</output>${step(1, "+", "More")}
    </fieldset>`;
}

const changed = (names, changes) => Object.assign([...names], changes);

function NameField({ player, given }) {
  const [name, setName] = useState(given[player - 1]);
  return html`
    <${Form} path="/names" body=${{ names: changed(given, { [player - 1]: name }) }}>
      <div class="typing">
        <input aria-label="Name" placeholder="Name" value=${name} maxlength=${LONGEST_NAME}
          onInput=${({ target }) => setName(target.value)} />
        <button>Rename</button>
      </div>
    <//>`;
}

/** A name belongs to a seat, so two people change places by swapping names. */
function SeatButtons({ player, state: { names, given_names: given, seats } }) {
  const own = player - 1;
  const swap = (other) =>
    send("/names", { names: changed(given, { [own]: given[other], [other]: given[own] }) });
  function faceSeat() {
    turnBoard(NEAR_SIDES.indexOf(seats[own]));
    closeSheet();
  }
  return html`
    ${seats[own] && html`<button onClick=${faceSeat}>Turn the board to this seat</button>`}
    ${names.map(
      (name, other) =>
        given[other] !== given[own] &&
        html`<button onClick=${() => swap(other)}>Swap seats with ${name}</button>`,
    )}`;
}

function PlayerFacts({ player }) {
  const state = table.use();
  const { view, names } = state;
  const facts = view?.facts[player - 1];
  if (!facts) return html`<p>That game is over.</p>`;
  return html`
    <${NameField} player=${player} given=${state.given_names} />
    ${facts.filter(({ key }) => key).map((fact) => html`<${FactField} fact=${fact} />`)}
    <${Segments} legend="Whose turn it is" options=${names.map((name, index) => [index + 1, name])}
      chosen=${view.to_move} onChoose=${(next) => next !== view.to_move && correct("turn", `${next}`)} />
    <${SeatButtons} player=${player} state=${state} />`;
}

export const openPlayer = (player) => openSheet(`Player ${player}`, PlayerFacts, { player });
