// Each game's rules, with drawn examples.

import { Board } from "./board.js";
import { Card, classes, Heading, html, Link } from "./elements.js";
import { openNewGame } from "./new-game.js";
import { table, useAnswer } from "./referee.js";

const RULINGS = new Map([
  [true, "Allowed"],
  [false, "Not allowed"],
]);

const Example = ({ example: { caption, view, legal } }) => html`
  <figure class=${classes("example", view.squares.length > 30 && "wide")}>
    <div aria-hidden="true"><${Board} view=${view} /></div>
    <figcaption>
      ${RULINGS.has(legal) && html`<span class=${classes("tag", legal && "good")}>${RULINGS.get(legal)}</span>`}
      ${caption}
    </figcaption>
  </figure>`;

const Section = ({ section: { heading, paragraphs, leads, examples } }) => html`
  <${Card} title=${heading}>
    ${paragraphs.map((words, index) => html`<p><strong>${leads[index]}</strong> ${words}</p>`)}
    <div class="examples">${examples.map((example) => html`<${Example} example=${example} />`)}</div>
  <//>`;

const Kit = ({ name, label }) => html`
  <li><div>
    <strong>${label}</strong>
    <span class="buttons">
      <a class="pill" href="/kits/${name}?paper=a4" aria-label="${label}, A4">A4</a>
      <a class="pill" href="/kits/${name}?paper=letter" aria-label="${label}, Letter">Letter</a>
    </span>
  </div></li>`;

function Rulebook({ game }) {
  const { answer: book, error } = useAnswer(`/rules/${game}`);
  if (!book) return html`<${Heading} title="Rules" back="#learn" /><p>${error}</p>`;
  function play() {
    location.hash = "play";
    openNewGame(game);
  }
  return html`
    <${Heading} title=${book.title} back="#learn">
      <button class="pill primary" disabled=${!table.use()} onClick=${play}>Play ${book.title}</button>
    <//>
    <p>${book.summary}</p>
    ${book.sections.map((section) => html`<${Section} section=${section} />`)}
    <small>${book.credit}</small>
    <h3>To print</h3>
    <ul class="links">
      ${book.kits.map(({ name, label }) => html`<${Kit} name=${name} label=${label} />`)}
    </ul>`;
}

function Shelf() {
  const { answer: games = [] } = useAnswer("/rules");
  return html`
    <${Heading} title="Learn a game" />
    <ul class="links">
      ${games.map(({ name, title, summary }) => html`<${Link} href="#learn/${name}" title=${title} note=${summary} />`)}
    </ul>`;
}

export const Learn = ({ detail }) =>
  html`<div class="screen">${detail ? html`<${Rulebook} game=${detail} />` : html`<${Shelf} />`}</div>`;
