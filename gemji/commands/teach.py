"""`gemji teach`: adapt the reader to the owner's tiles."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import Annotated

from typer import Argument, Option

from gemji.cameras import Stall, open_source
from gemji.cameras.folder import pictures_in
from gemji.cameras.picture_files import load_picture
from gemji.config.calibration import load_lens
from gemji.config.lesson import forget_lesson, load_lesson
from gemji.config.settings import Settings
from gemji.controls.requests import Action, PlayerRequest
from gemji.displays.terminal import Terminal
from gemji.errors import BadInput, warn
from gemji.live.announcer import Announcer
from gemji.live.devices import open_devices
from gemji.live.options import plan
from gemji.setup.lesson import GuidedLesson
from gemji.threads import Capture
from vision.frames import Frame

PICTURES = 3
PROMPT = "Enter take it now  r repeat  q quit"


def teach(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[SOURCE | A B C]",
            help="A camera or film, as for `watch`; or a picture of each layout, or their folder.",
        ),
    ] = None,
    reset: Annotated[bool, Option("--reset", help="Forget what was taught.")] = False,
    speaker: Annotated[str | None, Option(metavar="NAME", help="As for `watch`.")] = None,
    display: Annotated[str | None, Option(metavar="NAME", help="As for `watch`.")] = None,
) -> None:
    """Learn your tiles from three layouts of nine, if the referee reads them badly."""

    if reset:
        if sources:
            raise BadInput("--reset takes no camera or pictures. Reset first, then teach again.")
        print("Forgot the lesson." if forget_lesson() else "No lesson to forget.")
        return
    pictures = _pictures(sources or [])
    source = sources[0] if sources else None
    settings = plan(source, batch=bool(pictures), speaker=speaker, display=display).settings
    lens, current = load_lens(), load_lesson()
    requests: SimpleQueue[PlayerRequest] = SimpleQueue()
    terminal = Terminal(PROMPT, story=False)
    with open_devices(settings, bool(pictures), requests.put, terminal, Action.TAKE) as devices:
        # Saved pictures need no asking for in writing.
        listeners = devices.listeners[:-1] if pictures else devices.listeners
        announcer = Announcer(listeners, settings.speech)
        lesson = GuidedLesson(lambda told, view: announcer.say(0, told, view), lens, current)
        if pictures:
            _from_pictures(lesson, pictures)
        elif not _live(lesson, settings, requests):
            devices.hush()
            print("Stopped. Nothing is changed.")
            return
        score = lesson.learn()
        lesson.announce(score)
    print(score)


def _pictures(names: list[str]) -> list[Path]:
    """Empty for a camera or a film."""

    paths = [Path(name) for name in names]
    if len(paths) == 1 and paths[0].is_dir():
        paths = list(pictures_in(paths[0]))
    elif len(paths) <= 1:
        return []
    if len(paths) != PICTURES:
        raise BadInput(
            f"The lesson takes three pictures, not {len(paths)}. Give one of each layout, in order."
        )
    return paths


def _from_pictures(lesson: GuidedLesson, paths: list[Path]) -> None:

    for path in paths:
        if not lesson.take(load_picture(path)):
            raise BadInput(
                f"The layout is not found in {path}. It needs five light tiles side by side, "
                "four dark ones above them from the left, and nothing else touching."
            )


def _live(lesson: GuidedLesson, settings: Settings, requests: SimpleQueue[PlayerRequest]) -> bool:
    """False if the owner gave up."""

    with _sights(settings) as sights:
        lesson.ask()
        stalled = False
        for sight in sights:
            if isinstance(sight, Stall) and not stalled:
                warn(sight.reason)
            if sight:
                stalled = isinstance(sight, Stall)
            if sight and not isinstance(sight, Stall):
                lesson.see(sight)
            while not requests.empty():
                if (request := requests.get()) is Action.QUIT:
                    return False
                lesson.obey(request)
            if lesson.complete:
                return True
    raise BadInput(
        f"The film ends after {lesson.taken} of the three layouts. "
        "Hold each still for three seconds, or give three pictures."
    )


@contextmanager
def _sights(settings: Settings) -> Iterator[Iterator[Frame | Stall | None]]:

    source = open_source(settings.source, mains_hertz=settings.mains_hertz)
    source.mirrored = settings.mirrored
    if source.live:
        with closing(Capture(source)) as capture:
            yield iter(capture)
    else:
        with source:
            yield iter(source)
