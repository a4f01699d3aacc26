// A few words for this phone alone, which go by themselves.

import { html, shared } from "./elements.js";

const SHOWN_MS = 7000;
const WITH_BUTTON_MS = 20_000;
const latest = shared(null);
let timer;

/** `action` is a button's `{ label, run }`. */
export function toast(words, action) {
  latest.set({ words, action });
  clearTimeout(timer);
  timer = setTimeout(() => latest.set(null), action ? WITH_BUTTON_MS : SHOWN_MS);
}

export const clearToast = () => latest.set(null);

export function Toast() {
  const { words, action } = latest.use() ?? {};
  return html`
    <div class="toast" role="alert">
      ${words && html`<span>${words}</span>`}
      ${action && html`<button onClick=${action.run}>${action.label}</button>`}
    </div>`;
}
