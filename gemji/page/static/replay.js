// Steps through a saved game: on the page, and in an exported file.

import { Board } from "./board.js";
import { classes, html, Icon, useLayoutEffect, useRef, useState } from "./elements.js";
import { Entry } from "./moves.js";
import { Players } from "./players.js";

/** A turning point comes before its move, and has the board and the picture of that time. */
function stepsOf(entries, turningPoints) {
  const before = (index) =>
    turningPoints
      .filter(({ entry }) => entry === index)
      .map(({ player, played, better, view, pictured_at: picturedAt }) => {
        const text = `Turning point: ${better} was better than ${played}`;
        return { key: `before ${index}`, kind: "turning", player, text, view, picturedAt };
      });
  return entries.flatMap((entry, index) => [
    ...before(index),
    { ...entry, key: `${index}`, picturedAt: entry.pictured ? index : null },
  ]);
}

/** Scrolls the list alone, so that the board stays where it is. */
function useListFollowing(step) {
  const list = useRef();
  useLayoutEffect(() => {
    const row = list.current.children[step];
    list.current.scrollTop = row.offsetTop - (list.current.clientHeight - row.offsetHeight) / 2;
  }, [step]);
  return list;
}

/** `drawPicture` is given a step, where the game has pictures. */
export function Replay({ game: { names, entries }, turningPoints = [], turns = 0, drawPicture }) {
  const steps = stepsOf(entries, turningPoints);
  const [key, setKey] = useState(steps[0].key);
  const index = steps.findIndex((each) => each.key === key);
  const [step, last] = [steps[index], steps.length - 1];
  const list = useListFollowing(index);
  const go = (wanted) => setKey(steps[Math.min(Math.max(wanted, 0), last)].key);
  const stepper = (label, icon, by) => html`
    <button aria-label=${label} data-repeats onClick=${() => go(index + by)}><${Icon} name=${icon} /></button>`;
  const row = (each) => html`
    <li key=${each.key}>
      <button aria-current=${`${each === step}`} onClick=${() => setKey(each.key)}>
        <${Entry} entry=${each} names=${names} />
      </button>
    </li>`;
  return html`
    <div id="replay" class=${classes("replay", drawPicture && "pictured")}>
      <div class="stage">
        <${Board} view=${step.view} names=${names} turns=${turns} laid=${step.ghost} />
        ${drawPicture?.(step)}
      </div>
      <div class="stepper">
        ${stepper("Back", "back", -1)}
        <input type="range" min="0" max=${last} value=${index} aria-label="Step"
          aria-valuetext="${index} of ${last}" onInput=${({ target }) => go(Number(target.value))} />
        ${stepper("Forward", "forward", 1)}
      </div>
      <${Players} view=${step.view} names=${names} />
      <ol class="moves" ref=${list} aria-label="Moves">${steps.map(row)}</ol>
      <p class="unseen" role="status">${step.text}</p>
    </div>`;
}
