// Set-up: aiming first, then what to do next, and the way to all the rest.

import { BoxControls, Doctor, WiFi } from "./box.js";
import { CAMERA_MS, CornerEditor, drawCorners } from "./corners.js";
import { Card, Heading, html, Link, useRef } from "./elements.js";
import { Invitation, SpectatorsInvitation } from "./invitations.js";
import { Lesson, lessonInWords } from "./lesson.js";
import { Photo } from "./photo.js";
import { attempt, table, useAnswer, usePolled } from "./referee.js";
import { Settings } from "./settings.js";
import { confirmFirst } from "./sheets.js";

const ADVICE_MS = 1500;

function Advice({ advice: { summary, advice } }) {
  const { kind, headline, detail } = table.use()?.standing.main ?? {};
  // One picture cannot show that the camera is frozen, but the referee knows.
  const faults = advice.length || kind !== "trouble" ? advice : [detail];
  return html`
    ${faults.map((words) => html`<p class="outcome-line">${words}</p>`)}
    ${!faults.length && html`<p class="outcome-line good">The view is good.</p>`}
    <small>${summary}</small>
    ${!faults.length && html`<a class="button primary" href="#play">Next: ${headline}</a>`}`;
}

function Aim({ corners }) {
  const holder = useRef();
  const shot = usePolled("/set-up/camera", CAMERA_MS, holder);
  const advice = usePolled("/set-up/advice", ADVICE_MS, holder);
  return html`
    <div class="aiming advised">
      <div id="advice" class="advice" role="status">
        ${advice ? html`<${Advice} advice=${advice} />` : html`<small>Looking…</small>`}
      </div>
      <div id="aim" class="aim" ref=${holder}>
        <${Photo} shot=${shot} label="What the camera sees">
          ${corners && shot?.size && drawCorners(corners, shot.size)}
        <//>
      </div>
    </div>`;
}

function DamagedFile({ file: { kind, words }, again }) {
  const question = "The referee starts that file afresh. The damaged one is kept beside it.";
  const reset = () => attempt("/set-up/reset", { kind }).then(again);
  return html`
    <${Card}>
      <p class="outcome-line bad">${words}</p>
      <button onClick=${() => confirmFirst("Reset it", question, reset)}>Reset the ${kind}</button>
    <//>`;
}

function Overview({ overview, again }) {
  const { corners, invitation, is_box: isBox, has_wifi: hasWifi } = overview;
  const cornersNote = corners
    ? `${corners.columns} by ${corners.rows} corners are in use.`
    : "None in use: the referee finds the grid itself.";
  return html`
    ${overview.damaged.map((file) => html`<${DamagedFile} file=${file} again=${again} />`)}
    <${Heading} title="Aim the camera" />
    <${Aim} corners=${corners} />
    <ul class="links">
      <${Link} href="#set-up/settings" title="Settings" note="Sound, display, buttons, the wait before a foul." />
      <${Link} href="#set-up/corners" title="Corners" note=${cornersNote} />
      <${Link} href="#set-up/lesson" title="Teach it your tiles" note=${lessonInWords(overview)} />
      <${Link} href="#set-up/doctor" title="Check the referee" note="Finds what is wrong, and says what to do." />
      <${Link} href="/tv" title="Television view" note="The board, large, with no buttons." />
      ${hasWifi && html`<${Link} href="#set-up/wi-fi" title="Wi-Fi" note="Give the box your home network." />`}
    </ul>
    ${invitation && html`<${Invitation} title="Add a phone" id="invitation" invitation=${invitation} />`}
    <${SpectatorsInvitation} />
    ${isBox && html`<${BoxControls} />`}`;
}

const SCREENS = new Map([
  ["settings", Settings],
  ["corners", CornerEditor],
  ["lesson", Lesson],
  ["doctor", Doctor],
  ["wi-fi", WiFi],
]);

export function SetUp({ detail }) {
  const state = table.use();
  const { answer, error, again } = useAnswer(
    "/set-up",
    [state?.run, state?.lesson?.under_way, state?.damaged].join(),
  );
  const Screen = SCREENS.get(detail) ?? Overview;
  return html`<div class="screen">${answer ? html`<${Screen} overview=${answer} again=${again} />` : error}</div>`;
}
