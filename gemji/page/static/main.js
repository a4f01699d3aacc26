// The frame of the page, and the screen that its address names.

import { html, Icon, render, shared } from "./elements.js";
import { Games } from "./games.js";
import { Learn } from "./learn.js";
import { BoardTools, Play } from "./play.js";
import { listen, table } from "./referee.js";
import { SetUp } from "./set-up.js";
import { Sheet, sheet } from "./sheets.js";
import { BriefStanding } from "./standing.js";
import { ignoreSecondTaps } from "./taps.js";
import { Toast } from "./toast.js";
import { SpeakHere } from "./voice.js";

const TABS = [
  { name: "play", label: "Play", Screen: Play },
  { name: "learn", label: "Learn", Screen: Learn },
  { name: "games", label: "Games", Screen: Games },
  { name: "set-up", label: "Set-up", Screen: SetUp },
];
const address = shared(location.hash);

function Page() {
  const [asked, detail] = address.use().slice(1).split("/");
  const shown = TABS.find(({ name }) => name === asked) ?? TABS[0];
  const state = table.use();
  const isPlaying = shown.Screen === Play;
  const tab = ({ name, label }) => html`
    <a href="#${name}" aria-current=${name === shown.name ? "page" : null}><${Icon} name=${name} />${label}</a>`;
  return html`
    <header class="top">
      <img src="/icon.svg" alt="" width="26" height="26" />
      <h1>GEMJI <span id="title">${state?.view?.title}</span></h1>
      ${isPlaying && state?.view && html`<${BoardTools} view=${state.view} />`}
      <${SpeakHere} state=${state} />
    </header>
    <main>
      ${!isPlaying && html`<${BriefStanding} />`}
      <div class="scroller" key=${address.get()}><${shown.Screen} detail=${detail} /></div>
      ${!sheet.use() && html`<${Toast} />`}
    </main>
    <nav class="tabs" aria-label="Sections">${TABS.map(tab)}</nav>
    <${Sheet}><${BriefStanding} isOverSheet /><//>`;
}

addEventListener("hashchange", () => address.set(location.hash));
ignoreSecondTaps();
render(html`<${Page} />`, document.getElementById("page"));
listen();
