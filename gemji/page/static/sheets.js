// What slides up over the page. One is open at a time.

import { h, html, shared, useLayoutEffect, useRef, useState } from "./elements.js";
import { ask, attempt } from "./referee.js";
import { clearToast, Toast } from "./toast.js";

export const sheet = shared(null);

export function openSheet(title, Content, props = {}) {
  clearToast();
  sheet.set({ title, Content, props });
}
export const closeSheet = () => sheet.set(null);

/** Closes the sheet once the referee has done it. A refusal leaves it open. */
export async function send(path, body) {
  if (await attempt(path, body)) closeSheet();
}

/** `children` stay in view above it. */
export function Sheet({ children }) {
  const open = sheet.use();
  const dialog = useRef();
  useLayoutEffect(() => {
    if (!open) dialog.current.close();
    else if (!dialog.current.open) dialog.current.showModal();
  }, [open]);
  return html`
    <dialog ref=${dialog} aria-labelledby="sheet-title" onCancel=${closeSheet}
      onClick=${(event) => event.target === dialog.current && closeSheet()}>
      ${
        open &&
        html`
          ${children}
          <div class="heading">
            <h2 id="sheet-title">${open.title}</h2>
            <button class="pill" onClick=${closeSheet}>Close</button>
          </div>
          <div class="column" key=${open.title}>${h(open.Content, open.props)}</div>
          <${Toast} />`
      }
    </dialog>`;
}

function Confirmation({ question, label, onYes }) {
  function agree() {
    closeSheet();
    onYes();
  }
  return html`
    <p>${question}</p>
    <div class="buttons">
      <button onClick=${closeSheet}>Cancel</button>
      <button class="primary" onClick=${agree}>${label}</button>
    </div>`;
}

export const confirmFirst = (label, question, onYes) =>
  openSheet(label, Confirmation, { question, label, onYes });

/** Stays as it was typed, with the reason, if the referee refuses. */
export function Form({ path, body, onDone = closeSheet, children }) {
  const [trouble, setTrouble] = useState("");
  const isSending = useRef(false);
  async function submit(event) {
    event.preventDefault();
    if (isSending.current) return;
    isSending.current = true;
    setTrouble("");
    await ask(path, body).then(onDone, (error) => setTrouble(error.message));
    isSending.current = false;
  }
  return html`
    <form class="fields" onSubmit=${submit}>
      ${children}
      <p class="trouble" role="alert">${trouble}</p>
    </form>`;
}
