"""A game as a file to keep or send."""

import base64
import html
import io
import json
import re
from collections.abc import Callable, Mapping
from importlib import resources

from gemji.errors import one_line
from gemji.history.timeline import Entry, Timeline
from gemji.page.to_json import timeline_json
from gemji.wording.announcements import Screen, Tone
from gemji.wording.written import name_of, written
from referee.records import record_text
from referee.verdicts import Corrected, Finished, Fouled, Moved, TookBack

GIF_PIXELS = 480
GIF_COLOURS = 64
STEP_MS, FOUL_MS, LAST_MS = 1000, 2000, 4000
_STYLES = ("page.css", "board.css", "replay.css")
_IMPORT = re.compile(r'from "\./([\w./-]+)"')


def was_overruled(story: Timeline) -> bool:
    causes = (step.cause for step in story.history.steps)
    return any(isinstance(cause, Corrected) or cause.forced for cause in causes)


def as_record(story: Timeline) -> bytes:
    """The moves that stand: no fouls, and nothing that was taken back."""
    lines = [_record_line(step.cause) for step in story.history.steps]
    text = record_text(story.history.opening.setup, lines)
    return ((f"# {one_line(_players(story))}\n" if any(story.names) else "") + text).encode()


def as_gif(story: Timeline) -> bytes:
    from gemji.displays.panels import draw_screen  # Late, to spare the page Pillow's memory.

    size, gif = (GIF_PIXELS, GIF_PIXELS), io.BytesIO()
    first, *rest = (
        draw_screen(_screen(entry), size, "RGB").quantize(GIF_COLOURS) for entry in story.entries
    )
    times = [FOUL_MS if isinstance(each.verdict, Fouled) else STEP_MS for each in story.entries]
    times[-1] = LAST_MS
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    return gif.getvalue()


def as_html(story: Timeline) -> bytes:
    """The page's own replay, with its styles and scripts inside it."""
    parts = {
        "title": html.escape(f"{story.entries[0].view.title}: {_players(story)}"),
        "style": "".join(map(_static, _STYLES)),
        "modules": json.dumps({"imports": _modules("replay.js")}),
        # No name can then close the script that holds it.
        "game": json.dumps(timeline_json(story)).replace("<", "\\u003c"),
    }
    return re.sub(r"@@(\w+)@@", lambda found: parts[found[1]], _static("export.html")).encode()


KINDS: Mapping[str, Callable[[Timeline], bytes]] = {
    "txt": as_record,
    "gif": as_gif,
    "html": as_html,
}


def _record_line(cause: Moved | Corrected) -> str:
    if isinstance(cause, Corrected):
        return f"# {one_line(written(cause))}"
    return cause.move + ("  # a foul that the players accepted" if cause.forced else "")


def _players(story: Timeline) -> str:
    count = story.history.opening.setup.players
    return ", ".join(name_of(player, story.names) for player in range(1, count + 1))


def _screen(entry: Entry) -> Screen:
    match entry.verdict:
        case Moved(move=move):
            return Screen(entry.view, move)
        case Fouled(move=move):
            return Screen(entry.view, move, Tone.FOUL, entry.view.marked)
        case TookBack():
            return Screen(entry.view, "Taken back")
        case Corrected():
            return Screen(entry.view, "Corrected")
        case Finished():
            return Screen(entry.view, tone=Tone.WIN)
    return Screen(entry.view)


def _modules(name: str) -> dict[str, str]:
    """A script and all that it imports, each as an address that holds its text."""
    script = _static(name)
    # Nothing can be relative to such an address, so they import each other by bare names.
    encoded = base64.b64encode(_IMPORT.sub(r'from "\1"', script).encode()).decode()
    modules = {name: f"data:text/javascript;base64,{encoded}"}
    for imported in _IMPORT.findall(script):
        modules |= _modules(imported)
    return modules


def _static(name: str) -> str:
    return resources.files("gemji.page").joinpath("static", name).read_text("utf-8")
