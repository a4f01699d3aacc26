"""`gemji export`: a saved game as a typed record, an animation or a web page."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from gemji.commands.replay import NumberInLog, SavedGame
from gemji.config import files
from gemji.errors import BadInput, one_line, warn
from gemji.history import exports, saved_games
from gemji.history.timeline import Timeline


def export(
    game: SavedGame = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Ends in .txt, .gif or .html. By default, the record is printed.",
        ),
    ] = None,
    number: NumberInLog = None,
) -> None:
    """Write a saved game as a typed record, an animated GIF, or one HTML file."""

    kind = output.suffix.lower().lstrip(".") if output else "txt"
    kind = "html" if kind == "htm" else kind
    if kind not in exports.KINDS:
        raise BadInput(f"Cannot tell what to write from {output}. End it in .txt, .gif or .html.")
    if output and os.path.lexists(output):
        raise BadInput(f"{output} is already there. Give --output another name.")
    story = Timeline.of(saved_games.find_game(game, number))
    content = exports.KINDS[kind](story)
    if kind == "txt" and exports.was_overruled(story):
        warn("A record cannot hold corrections or accepted fouls; they are there as comments.")
    if output:
        files.save(output, content)
        print(one_line(f"Saved {output}."))
    else:
        print(content.decode(), end="")
