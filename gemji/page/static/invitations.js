// The codes that let a phone in: the players', and the spectators'.

import { Card, html } from "./elements.js";
import { useAnswer } from "./referee.js";

export const Invitation = ({ title, id, note, invitation: { square, address, code } }) => html`
  <${Card} title=${title} id=${id}>
    <div class="invitation">
      <img src=${square} alt="A QR code for this page" />
      <p>Scan this, or open ${address} and type <strong>${code}</strong></p>
    </div>
    ${note && html`<small>${note}</small>`}
  <//>`;

/** `children` are shown where the page is closed to the network. */
export function SpectatorsInvitation({ children }) {
  const { answer } = useAnswer("/spectators");
  if (!answer?.invitation) return answer && children;
  return html`
    <${Invitation} title="Invite spectators" id="spectators" invitation=${answer.invitation}
      note="With this code they can watch, and change nothing." />`;
}
