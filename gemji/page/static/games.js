// Past games: the list, and one game's replay.

import { Heading, html, Link, shared, useState } from "./elements.js";
import { Photo } from "./photo.js";
import { attempt, useAnswer } from "./referee.js";
import { Replay } from "./replay.js";
import { boardTurns, TurnButton } from "./seat.js";
import { closeSheet, openSheet } from "./sheets.js";
import { Standings } from "./standings.js";
import { toast } from "./toast.js";

const AT_A_TIME = 50;
const DOWNLOADS = {
  zip: ["Report", "The log and its pictures, to send with a bug report"],
  txt: ["Record", "The moves, as text"],
  html: ["Web page", "A replay that opens anywhere"],
  gif: ["GIF", "The game as a moving picture"],
  jsonl: ["Log", "All that the referee decided"],
};
/** These outlast the list, which a replay replaces for a while. */
const search = shared({ words: "", from: "", to: "" });
const restorations = shared(0);

const dateOf = ({ started }) => new Date(started);
const inWords = (date, style) =>
  Number.isNaN(date.getTime()) ? "" : date.toLocaleString([], style);
const dayOf = (game) => inWords(dateOf(game), { dateStyle: "full" }) || "No date";
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function matches(game, { words, from, to }) {
  const about = folded([...game.players, game.game, game.result, dayOf(game)].join(" "));
  return (
    folded(words)
      .split(/\s+/)
      .every((word) => about.includes(word)) &&
    (!from || dateOf(game) >= new Date(`${from}T00:00`)) &&
    (!to || dateOf(game) <= new Date(`${to}T23:59:59.999`))
  );
}

function Row({ game }) {
  const moves = `${game.moves} ${game.moves === 1 ? "move" : "moves"}`;
  const note = [game.game, game.game && moves, inWords(dateOf(game), { timeStyle: "short" })];
  return html`
    <${Link} href="#games/${encodeURIComponent(game.file)}" note=${note.filter(Boolean).join(", ")}
      title=${game.players.join(" and ") || `Game ${game.number}`}>
      <span class="outcome">${game.result}</span>
    <//>`;
}

function Search() {
  const asked = search.use();
  const field = (name) => ({
    value: asked[name],
    onInput: ({ target }) => search.set({ ...search.get(), [name]: target.value }),
  });
  return html`
    <div class="search" role="search">
      <input type="search" aria-label="Search" placeholder="Search by name or game" ...${field("words")} />
      <label>From <input type="date" ...${field("from")} /></label>
      <label>To <input type="date" ...${field("to")} /></label>
    </div>`;
}

function GameList() {
  const { answer: games, error } = useAnswer("/games", restorations.use());
  const [most, setMost] = useState(AT_A_TIME);
  const asked = search.use();
  const found = games?.filter((game) => matches(game, asked)) ?? [];
  const shown = found.slice(0, most);
  const day = (name) => html`
    <h3>${name}</h3>
    <ul class="links">${shown.filter((game) => dayOf(game) === name).map((game) => html`<${Row} game=${game} />`)}</ul>`;
  const none = games?.length ? "No game matches." : "Games are kept here as you play them.";
  return html`
    <div class="screen" id="saved">
      <${Heading} title="Past games"><a class="pill" href="/games.csv">List as CSV</a><//>
      <a class="button" href="#games/standings">Standings: who has won most</a>
      ${games?.length > 0 && html`<${Search} />`}
      ${[...new Set(shown.map(dayOf))].map(day)}
      ${(error || games) && !found.length && html`<p class="quiet" role="status">${error ?? none}</p>`}
      ${found.length > most && html`<button onClick=${() => setMost(most + AT_A_TIME)}>Show older games</button>`}
    </div>`;
}

async function deleteGame(path) {
  if (!(await attempt(`${path}/delete`, {}))) return;
  async function restore() {
    if (await attempt(`${path}/restore`, {})) restorations.set(restorations.get() + 1);
  }
  closeSheet();
  location.hash = "games";
  toast("The game is deleted.", { label: "Undo", run: restore });
}

const GameOptions = ({ path }) => html`
  <ul class="links">
    ${Object.entries(DOWNLOADS).map(
      ([kind, [title, note]]) =>
        html`<${Link} href="${path}/as/${kind}" title=${title} note=${note} />`,
    )}
  </ul>
  <button class="danger" onClick=${() => deleteGame(path)}>Delete this game</button>`;

function StepPhoto({ path, step: { picturedAt, view } }) {
  const { answer: shot } = useAnswer(`${path}/shots/${picturedAt}`);
  return html`<${Photo} shot=${shot} label="The table at that moment" turns=${boardTurns.use()} marked=${view.marked} />`;
}

function SavedGame({ path }) {
  const { answer: game, error } = useAnswer(path);
  const { answer: turningPoints } = useAnswer(`${path}/turning-points`);
  const turns = boardTurns.use();
  const drawPicture = (step) =>
    step.picturedAt === null
      ? html`<div class="photo"><small>No picture of this step</small></div>`
      : html`
        <button class="glimpse" onClick=${() => openSheet("The table", StepPhoto, { path, step })}>
          <span class="unseen">Enlarge</span>
          <${StepPhoto} path=${path} step=${step} />
        </button>`;
  const title = game ? `${game.entries[0].view.title}: ${game.names.join(" and ")}` : "A past game";
  return html`
    <div class="past">
      <${Heading} title=${title} back="#games">
        <${TurnButton} />
        <button class="pill" onClick=${() => openSheet("Download or delete", GameOptions, { path })}>Options</button>
      <//>
      ${error && html`<p role="alert">${error}</p>`}
      ${
        game &&
        html`<${Replay} game=${game} turningPoints=${turningPoints} turns=${turns}
          drawPicture=${game.entries.some(({ pictured }) => pictured) ? drawPicture : null} />`
      }
    </div>`;
}

/** `detail` is a game's file, as it stands in the address. */
export function Games({ detail }) {
  if (detail === "standings")
    return html`<div class="screen"><${Heading} title="Standings" back="#games" /><${Standings} /></div>`;
  return detail
    ? html`<${SavedGame} key=${detail} path="/games/${detail}" />`
    : html`<${GameList} />`;
}
