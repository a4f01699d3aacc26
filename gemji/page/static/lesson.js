// Teaching the referee the owner's own tiles.

import { Board } from "./board.js";
import { Heading, html } from "./elements.js";
import { attempt, table } from "./referee.js";
import { confirmFirst } from "./sheets.js";

const wish = (what) => attempt("/set-up/lesson", { do: what });

export const lessonInWords = (overview) =>
  overview.lesson_in_use ? "A lesson is in use." : "No lesson is in use.";

const UnderWay = ({ lesson: { layout, instruction } }) => html`
  <div class="aiming">
    <p id="lesson-words" role="status">${instruction}</p>
    ${
      layout &&
      html`
        <div id="layout" class="aim"><${Board} view=${layout} /></div>
        <div class="buttons">
          <button onClick=${() => wish("stop")}>Stop</button>
          <button class="primary" onClick=${() => wish("take")}>Take it now</button>
        </div>`
    }
  </div>`;

function Idle({ overview, outcome, again }) {
  const question =
    "The referee will read your tiles as it did before the lesson. To get it back, give the lesson again.";
  const forget = () =>
    confirmFirst("Forget the lesson", question, () => wish("forget").then(again));
  return html`
    <p id="lesson-words" role="status"><strong>${lessonInWords(overview)}</strong> ${outcome}</p>
    <p>If the referee misreads your set, show it nine tiles three times: five light side up, four dark. The game is paused meanwhile.</p>
    <div class="buttons">
      ${overview.lesson_in_use && html`<button onClick=${forget}>Forget it</button>`}
      <button class="primary" onClick=${() => wish("start")}>Start the lesson</button>
    </div>`;
}

export function Lesson(props) {
  const lesson = table.use()?.lesson;
  return html`
    <${Heading} title="Teach it your tiles" back="#set-up" />
    ${lesson?.under_way ? html`<${UnderWay} lesson=${lesson} />` : html`<${Idle} ...${props} outcome=${lesson?.outcome} />`}`;
}
