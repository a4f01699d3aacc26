"""`gemji report`: pack one game for whoever is asked to look into it."""

from pathlib import Path
from typing import Annotated

import typer

from gemji.config import paths
from gemji.config.settings import load_settings
from gemji.errors import BadInput, one_line
from gemji.history import bug_report
from gemji.history.log_format import read_games, saved_games


def report(
    log: Annotated[
        Path | None, typer.Argument(help="A log. By default, the latest saved game.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE.zip", help="By default, named after the log.")
    ] = None,
    number: Annotated[
        int | None, typer.Option(min=1, help="Which of the log's games. By default, the last.")
    ] = None,
) -> None:
    """Pack a game's log, pictures, kept film and versions into one file. Nothing is sent."""
    log = log or next(reversed(saved_games(paths.games_folder())), None)
    if log is None:
        raise BadInput(f"No game is saved in {paths.games_folder()}. Name a log file.")
    games = read_games(log)
    if len(games) < (number or 1):
        raise BadInput(f"{log} has no game number {number or 1}: it holds {len(games)}.")
    output = output or Path(f"{log.stem}-report.zip")
    if output.is_file() and output.stat().st_size and not bug_report.is_report(str(output)):
        raise BadInput(f"{output} holds something else. Give --output another name.")
    game = games[(number or 0) - 1]
    pictures = bug_report.pack(game, load_settings(), output)
    film = ", and the game's film" if bug_report.has_film(game) else ""
    held = f"Pictures of your table in it: {pictures}{film}."
    print(one_line(f"Saved {output}. {held} Nothing was sent."))
