// How things stand. It lies outside whatever scrolls, so it is on every screen.

import { Buttons } from "./buttons.js";
import { classes, html, useRef } from "./elements.js";
import { Photo } from "./photo.js";
import { isOffline, table, useAnswer, usePolled } from "./referee.js";
import { boardTurns } from "./seat.js";
import { openSheet } from "./sheets.js";

const CAMERA_MS = 500;
/** A phone may show the glimpse all evening, and each picture costs a Pi some work. */
const GLIMPSE_MS = 2000;
const CONNECTING = { kind: "calm", headline: "Connecting…" };
const OFFLINE = {
  kind: "trouble",
  headline: "No answer from the referee",
  detail: "Trying again…",
};

export function LivePhoto({ pauseMs = CAMERA_MS, ...props }) {
  const holder = useRef();
  const shot = usePolled("/camera", pauseMs, holder);
  const marked = table.use()?.view?.marked;
  return html`
    <div class="live" ref=${holder}>
      <${Photo} shot=${shot} label="The table now" turns=${boardTurns.use()} marked=${marked} ...${props} />
    </div>`;
}

function FoulPhoto(props) {
  const { run, foul, view } = table.use();
  const { answer } = useAnswer("/foul", `${run} ${foul}`);
  return html`
    <${Photo} shot=${answer} label="The foul" turns=${boardTurns.use()} marked=${view?.marked}
      ...${props} />`;
}

function Glimpse({ isFoul }) {
  const [title, Picture] = isFoul ? ["The foul", FoulPhoto] : ["The table now", LivePhoto];
  return html`
    <button class="glimpse" onClick=${() => openSheet(title, Picture, { hasGrid: true })}>
      <span class="unseen">Enlarge</span>
      <${Picture} pauseMs=${GLIMPSE_MS} />
    </button>`;
}

const Strip = ({ note: { kind, headline, detail, buttons }, hasButtons }) => html`
  <div class="strip ${kind}">
    <p><strong>${headline}${detail && /\w$/.test(headline) && "."}</strong> ${detail}</p>
    ${hasButtons && buttons && html`<${Buttons} buttons=${buttons} />`}
  </div>`;

function useStanding() {
  const state = table.use();
  const { main = CONNECTING, notes = [] } = state?.standing ?? {};
  if (isOffline.use()) return { state, main: OFFLINE, notes: state ? [main, ...notes] : [] };
  return { state, main, notes };
}

export function Standing() {
  const { state, main, notes } = useStanding();
  return html`
    <section class="standing" aria-label="How things stand" aria-live="polite">
      <div class="verdict ${main.kind}">
        <div>
          <p id="kicker" class="kicker">${main.kicker}</p>
          <h2 id="headline">${main.headline}</h2>
          <p id="detail">${main.detail}</p>
        </div>
        ${state?.view && html`<${Glimpse} isFoul=${state.foul !== null} />`}
        ${main.buttons && html`<${Buttons} buttons=${main.buttons} />`}
      </div>
      ${notes.map((note) => html`<${Strip} note=${note} hasButtons />`)}
    </section>`;
}

/** For the other screens, and above a sheet. What waits for nobody takes one line. */
export function BriefStanding({ isOverSheet }) {
  const { main, notes } = useStanding();
  const isPressing = ({ kind }) => ["foul", "question", "trouble"].includes(kind);
  const calm = [main, ...notes].filter((note) => !isPressing(note));
  const pressing = [main, ...notes].filter(isPressing);
  const strips = [
    pressing.map((note) => html`<${Strip} note=${note} />`),
    calm.length > 0 &&
      html`<p class="at-a-glance">${calm.map(({ headline }) => headline).join(" · ")}</p>`,
  ];
  return html`
    <section class=${classes("standing", "brief")} aria-live="polite"
      aria-label=${isOverSheet ? "Meanwhile" : "How things stand"}>
      ${isOverSheet ? strips : html`<a href="#play">${strips}</a>`}
    </section>`;
}
