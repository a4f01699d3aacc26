// The box itself: its checks, its Wi-Fi, and its power.

import { Card, capitalised, Heading, html, useEffect, useRef, useState } from "./elements.js";
import { ask, attempt, usePolled } from "./referee.js";
import { confirmFirst, Form } from "./sheets.js";

const WIFI_MS = 2000;
const HEALTH = { ok: ["good", "Good"], note: ["", "Note"], BAD: ["bad", "Fault"] };
const LINKS = {
  none: () => "The box has no Wi-Fi, or it is switched off.",
  searching: () => "The box is looking for a network that it knows.",
  wired: () => "The box is on a cable.",
  home: (name) => `The box is on ${name}.`,
  hotspot: (name) => `The box is offering its own Wi-Fi, ${name}.`,
  joining: (name) => `The box is joining ${name}.`,
};
const POWER = [
  {
    wish: "restart",
    label: "Restart",
    question: "Restart the box? The game is kept, and goes on in about a minute.",
    after: "Restarting. This page comes back by itself.",
  },
  {
    wish: "shut-down",
    label: "Shut down",
    question: "Shut the box down? The game is kept. To start it again, unplug it and plug it in.",
    after: "Shutting down. Unplug the box once its green light has stayed off.",
  },
];

function Finding({ finding: { part, health, words } }) {
  const [kind, told] = HEALTH[health];
  return html`
    <li class="outcome-line ${kind}">
      <div><strong>${capitalised(part)}</strong><span class="unseen"> ${told}. </span><small>${words}</small></div>
    </li>`;
}

export function Doctor() {
  const [{ findings, isRunning }, setChecks] = useState({});
  async function run() {
    setChecks({ isRunning: true });
    setChecks({ findings: await attempt("/box/doctor", {}) });
  }
  const faults = findings?.filter(({ health }) => health === "BAD").length;
  const outcome = faults ? `${faults} of the checks found a fault.` : "No fault was found.";
  return html`
    <${Heading} title="Check the referee" back="#set-up" />
    <p role="status">
      ${findings ? outcome : "This tries the camera, sound, display, files and network. You should hear one sentence."}
    </p>
    <button class="primary" disabled=${isRunning} onClick=${run}>${isRunning ? "Checking…" : "Run the checks"}</button>
    ${findings && html`<ul id="findings" class="card">${findings.map((each) => html`<${Finding} finding=${each} />`)}</ul>`}`;
}

function JoinForm({ networks, onDone }) {
  const [given, setGiven] = useState({ name: "", password: "" });
  const field = (name) => ({
    value: given[name],
    autocomplete: "off",
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: false,
    onInput: ({ target }) => setGiven({ ...given, [name]: target.value }),
  });
  const choice = (name) => html`
    <button type="button" aria-pressed=${`${name === given.name}`} onClick=${() => setGiven({ ...given, name })}>
      ${name}
    </button>`;
  return html`
    <${Form} path="/box/wifi" body=${given} onDone=${() => onDone(given.name)}>
      <div class="buttons">${networks.map(choice)}</div>
      <label>Network <input required ...${field("name")} /></label>
      <label>Password <input ...${field("password")} /></label>
      <small>Leave the password empty for an open network.</small>
      <p>This phone will lose the box as it joins. The box then says and shows its new address.</p>
      <button class="primary">Join</button>
    <//>`;
}

export function WiFi() {
  const holder = useRef();
  const status = usePolled("/box/wifi", WIFI_MS, holder);
  const [asked, setAsked] = useState("");
  useEffect(() => {
    ask("/box/wifi/scan", {}).catch(() => {}); // The list from before will do.
  }, []);
  const next = `Put this phone on ${asked}. The box will say and show its new address. If it cannot join, its own Wi-Fi comes back in a minute.`;
  return html`
    <${Heading} title="Wi-Fi" back="#set-up" />
    <div class="advice" role="status" ref=${holder}>
      <p>${status ? LINKS[status.link](status.name) : "Looking…"}</p>
      ${status?.refused && html`<p class="outcome-line bad">It could not join ${status.refused}. Check the password.</p>`}
      ${asked && html`<p class="outcome-line">${next}</p>`}
    </div>
    ${status && html`<${Card}><${JoinForm} networks=${status.networks} onDone=${setAsked} /><//>`}`;
}

export function BoxControls() {
  const [done, setDone] = useState("");
  function button({ wish, label, question, after }) {
    const send = async () => (await attempt("/box/power", { do: wish })) && setDone(after);
    return html`<button onClick=${() => confirmFirst(label, question, send)}>${label}</button>`;
  }
  return html`
    <${Card} title="The box">
      <div class="buttons">${POWER.map(button)}</div>
      ${done && html`<p role="status">${done}</p>`}
    <//>`;
}
