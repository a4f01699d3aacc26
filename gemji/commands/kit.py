"""`gemji kit`: things to print."""

from pathlib import Path
from typing import Annotated

import typer

from gemji.config import files, game_options, paths
from gemji.errors import BadInput, one_line
from gemji.kits import KITS, PAPERS, is_kit, make_pdf
from gemji.wording.games import WORDINGS


def kit(
    name: Annotated[str, typer.Argument(help=f"One of {', '.join(KITS)}.")],
    output: Annotated[
        Path | None, typer.Option(metavar="FILE.pdf", help="By default, named after the kit.")
    ] = None,
    paper: Annotated[str, typer.Option(metavar="SIZE", help="a4 or letter.")] = "a4",
    tile_mm: Annotated[
        float | None,
        typer.Option(metavar="N", help="Size a grid for your tiles: one side, in millimetres."),
    ] = None,
    facts: Annotated[
        bool, typer.Option("--facts", help="Make the file that corrects a game's board.")
    ] = False,
) -> None:
    """Make a PDF to print at true size, so that you can play without a set."""
    name, paper = name.lower(), paper.lower()
    if name not in KITS:
        raise BadInput(f"There is no kit {name}. Choose from {', '.join(KITS)}.")
    if paper not in PAPERS:
        raise BadInput(f"There is no paper {paper}. Choose from {', '.join(PAPERS)}.")
    if facts:
        _offer_facts(name)
        return
    output = output or Path(f"gemji-{name}.pdf")
    if output.is_file() and (held := files.read_bytes(output)) and not is_kit(held):
        raise BadInput(f"{output} holds something else. Give --output another name.")
    files.save(output, make_pdf(name, paper, tile_mm))
    if output.is_file():  # Not into a pipe, where these words could follow the PDF.
        print(one_line(f"Saved {output}. Print it at 100%, and measure the line at the foot."))


def _offer_facts(name: str) -> None:
    if name not in game_options.CORRECTABLE:
        raise BadInput(f"The {name} kit has no facts to correct. Leave out --facts.")
    if (path := paths.options_file(name)).exists():
        corrected = ", ".join(game_options.load_corrections(name))
        print(one_line(f"{path} corrects: {corrected or 'nothing yet'}."))
    else:
        words = WORDINGS[name].options_file
        files.save(path, game_options.template(name, words.preface, words.remarks).encode())
        print(one_line(f"Saved {path}. Edit it, and then make the kit again."))
