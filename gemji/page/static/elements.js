// The small parts that every screen is made of. Whatever is put into a template stays text.

import { html, useLayoutEffect, useState } from "./vendor/preact.js";

export * from "./vendor/preact.js";

const ICONS = {
  play: "M8 4h8a4 4 0 0 1 4 4v8a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4zM12 4v8h8",
  learn: "M12 6.5C10 5 7 4.5 4 5v13c3-.5 6 0 8 1.5 2-1.5 5-2 8-1.5V5c-3-.5-6 0-8 1.5v13",
  games: "M9 7h11M9 12h11M9 17h11M4.5 7h0M4.5 12h0M4.5 17h0",
  "set-up": "M4 8h16M4 16h16M14.5 5v6M9.5 13v6",
  sound: "M4 10v4h3.5l4.5 4V6l-4.5 4zM15.5 9a4 4 0 0 1 0 6M18 6.5a8 8 0 0 1 0 11",
  mute: "M4 10v4h3.5l4.5 4V6l-4.5 4zM16 9.5l5 5m0-5-5 5",
  turn: "M19 12a7 7 0 1 1-2.5-5.400M17 3v4h-4",
  zoom: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM15.5 15.5 20 20M8 10.5h5M10.5 8v5",
  back: "m14.5 6-6 6 6 6",
  forward: "m9.5 6 6 6-6 6",
};

export const classes = (...names) => names.filter(Boolean).join(" ");
export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/** A value that any code may set, and that redraws the components which `use` it. */
export function shared(value) {
  const users = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const redraw of users) redraw({});
    },
    use() {
      const [, redraw] = useState();
      useLayoutEffect(() => {
        users.add(redraw);
        return () => users.delete(redraw);
      }, []);
      return value;
    },
  };
}

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const Card = ({ title, id, children }) =>
  html`<section class="card" id=${id}>${title && html`<h3>${title}</h3>`}${children}</section>`;

export const Heading = ({ title, back, children }) => html`
  <div class="heading">
    ${back && html`<a class="round" href=${back} aria-label="Go back"><${Icon} name="back" /></a>`}
    <h2>${title}</h2>
    ${children}
  </div>`;

/** A row of a list that leads to another screen. */
export const Link = ({ href, title, note, children }) => html`
  <li><a href=${href}>
    <div><strong>${title}</strong><small>${note}</small></div>
    ${children ?? html`<${Icon} name="forward" />`}
  </a></li>`;

/** One choice among a few. `options` are pairs of a value and its label. */
export const Segments = ({ legend, options, chosen, onChoose }) => html`
  <fieldset class="segments">
    <legend>${legend}</legend>
    ${options.map(
      ([value, label]) => html`
        <button type="button" aria-pressed=${`${value === chosen}`} onClick=${() => onChoose(value)}>
          ${label}
        </button>`,
    )}
  </fieldset>`;
