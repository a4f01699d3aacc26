"""`gemji demo`: referee a sample film."""

from pathlib import Path
from typing import Annotated

from typer import Option

from gemji.errors import BadInput
from gemji.live.options import plan
from gemji.live.run import referee_table
from gemji.live.watchers import plain_watcher

SAMPLES = Path(__file__).parent.parent / "samples"


def demo(
    game: Annotated[str, Option(metavar="NAME", help="Which game's film to play.")] = "roots",
    batch: Annotated[
        bool, Option("--batch", help="At full speed, with no devices unless named.")
    ] = False,
    log: Annotated[Path | None, Option(metavar="FILE", help="Log the game here.")] = None,
    speaker: Annotated[str | None, Option(metavar="NAME", help="As for `gemji watch`.")] = None,
    display: Annotated[str | None, Option(metavar="NAME", help="As for `gemji watch`.")] = None,
) -> None:
    """Referee a sample film, just as a camera's view would be."""

    films = {film.stem: film for film in sorted(SAMPLES.glob("*.mp4"))}
    name = game.strip().lower()
    if name not in films:
        raise BadInput(f"There is no sample film of {game!r}. Choose from: {', '.join(films)}.")
    film = str(films[name])
    run = plan(
        film, game=name, log=log, batch=batch, speaker=speaker, display=display, clock="none"
    )
    referee_table(run, plain_watcher)
