// The buttons that the referee offers. It says which there are, and what each one does.

import { pickCell, picked } from "./corrections.js";
import { html, Segments, useState } from "./elements.js";
import { openNewGame } from "./new-game.js";
import { table } from "./referee.js";
import { closeSheet, confirmFirst, Form, openSheet, send } from "./sheets.js";

const LONGEST_COMMAND = 200;

function correctCell(name) {
  location.hash = "play";
  picked.set(null);
  pickCell(name, true);
}

function press({ label, typed, path = "/order", body, question, link, corrects }) {
  // With the stage, a tap that comes late cannot act on a game that has moved on.
  const staged = { typed, ...body, stage: table.get().stage };
  if (link) {
    closeSheet();
    location.hash = link;
  } else if (corrects) correctCell(corrects);
  else if (question) confirmFirst(label, question, () => send(path, staged));
  else send(path, staged);
}

export const Buttons = ({ buttons, children }) => html`
  <div class="buttons">
    ${buttons.map(
      (button) => html`
        <button key=${button.label} class=${button.primary ? "primary" : null} onClick=${() => press(button)}>
          ${button.label}
        </button>`,
    )}
    ${children}
  </div>`;

function TypedCommand() {
  const [typed, setTyped] = useState("");
  return html`
    <${Form} path="/order" body=${{ typed }}>
      <div class="typing">
        <input aria-label="Type a command" placeholder="Type a command" value=${typed} required
          maxlength=${LONGEST_COMMAND} autocomplete="off" autocapitalize="none" spellcheck=${false}
          onInput=${({ target }) => setTyped(target.value)} />
        <button>Send</button>
      </div>
    <//>`;
}

function More() {
  const buttons = table.use().buttons.filter(({ main }) => !main);
  const within = (name) => buttons.filter(({ group }) => group === name);
  const groups = [...new Set(buttons.map(({ group }) => group))].filter(Boolean);
  const group = (name) => html`
    <${Segments} legend=${name} options=${within(name).map((button) => [button, button.label])}
      chosen=${within(name).find(({ chosen }) => chosen)} onChoose=${press} />`;
  return html`
    <div class="commands"><${Buttons} buttons=${within(undefined)} /></div>
    ${groups.map(group)}
    <small>To correct the referee, tap a cell, a piece or a player.</small>
    <${TypedCommand} />`;
}

export function Toolbar({ buttons }) {
  const shown = buttons.filter(({ main }) => main);
  return html`
    <${Buttons} buttons=${shown}>
      <button aria-label="New game" onClick=${() => openNewGame()}>
        ${shown.length > 1 ? "New" : "New game"}
      </button>
      <button onClick=${() => openSheet("More", More)}>More</button>
    <//>`;
}
