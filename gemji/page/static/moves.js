// One line of the list of moves.

import { html } from "./elements.js";
import { Badge } from "./squares.js";

export function Entry({ entry: { kind, player, move, words, text, note, struck }, names }) {
  const told = move ? html`<b>${words || move}</b>` : text;
  return html`
    <div class="entry ${kind}">
      <${Badge} player=${player} />
      <div>
        ${kind === "foul" && html`<span class="tag">Foul</span>`}
        ${struck ? html`<s>${told}</s><span class="unseen"> taken back </span>` : told}
        ${note && html`<small>${note}</small>`}
      </div>
      ${player && html`<span class="who">${names[player - 1]}</span>`}
    </div>`;
}
