// The players of a game, with what each of them holds.

import { TimeLeft } from "./clock.js";
import { html } from "./elements.js";
import { Badge } from "./squares.js";

export function Players({ view, names, onPick }) {
  const leading = view.result ? view.result.winner : view.to_move;
  const row = (facts, index) => {
    const player = index + 1;
    const content = html`
      <${Badge} player=${player} />
      <div>
        <strong>${names[index]}</strong>
        <span>${facts.map(({ name, value }) => `${name}\u00a0${value}`).join(", ")}</span>
      </div>
      <${TimeLeft} seconds=${view.clocks?.[index]} />`;
    return html`
      <li aria-current=${player === leading ? "true" : null}>
        ${onPick ? html`<button onClick=${() => onPick(player)}>${content}</button>` : html`<div>${content}</div>`}
      </li>`;
  };
  return html`<ul class="players" aria-label="Players">${view.facts.map(row)}</ul>`;
}
