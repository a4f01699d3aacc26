"""`gemji calibrate`: aiming the camera, its lens, and corners by hand. All optional."""

import json
import os
import re
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import cv2
import typer
from typer.core import TyperGroup

from calibration.chessboard import NoFit, find_corners, fit_lens
from calibration.corners import Corners
from calibration.lens import Points
from gemji.cameras import Stall, open_source
from gemji.cameras.folder import pictures_in
from gemji.cameras.picture_files import check_picture, load_picture
from gemji.config import calibration, damage, files
from gemji.config.settings import load_settings
from gemji.errors import BadInput, one_line, warn
from gemji.setup.aiming import glances, guidance
from vision.frames import Picture

GOOD_GLANCES = 3
"""In a row, so that a camera swung past the right place does not end the aiming."""
FEWEST_CORNERS, MOST_CORNERS = 3, 50
LEAST_REACH = 0.65
SAVED = ("lens", "corners")


class _AimByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["aim", *args])


calibrate = typer.Typer(
    cls=_AimByDefault,
    add_completion=False,
    help="Aim the camera, or fit its lens. Optional: the referee needs no calibration.",
)


@calibrate.command()
def aim(
    source: Annotated[
        str | None, typer.Argument(help="A camera, stream, film or picture, as for `watch`.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.jpg", help="Look once, and save the picture.")
    ] = None,
) -> None:
    """Say what would improve the view, until it is good. Plain `gemji calibrate` does this."""

    if save and os.path.lexists(save):
        raise BadInput(f"{save} is already there. Give --save another name.")
    if damaged := damage.find_damage(damage.SEEING_KINDS):
        raise BadInput(damaged[0].cause)
    settings, saved_lens = load_settings(), calibration.load_lens()
    said, good_glances = None, 0
    source = source or settings.source
    with open_source(source, mains_hertz=settings.mains_hertz, aiming=True) as frames:
        frames.mirrored = settings.mirrored
        if frames.live and not save:
            _say(f"Looking through {frames.label}. Ctrl-C stops.")
        for picture in glances(frames):
            if isinstance(picture, Stall):
                heading, lines = "No picture.", [picture.reason]
            else:
                heading, lines = guidance(picture, saved_lens)
            if lines != said:
                _say(heading, *(f"- {line}" for line in lines or ["The view is good."]))
            said, good_glances = lines, 0 if lines else good_glances + 1
            if save and not isinstance(picture, Stall):
                return _save_picture(save, picture)
            if frames.live and good_glances == GOOD_GLANCES:
                return _say("Ready. Fix the camera there, and run `gemji watch`.")
    return None


@calibrate.command()
def lens(
    pictures: Annotated[list[Path], typer.Argument(help="About ten, or a folder of them.")],
    corners: Annotated[
        str, typer.Option(metavar="9x6", help="Where four squares meet, across and down.")
    ] = "9x6",
    as_json: Annotated[bool, typer.Option("--json", help="Print the model as JSON.")] = False,
) -> None:
    """Fit and save a model of a wide lens, from pictures of `gemji kit chessboard`."""

    columns, rows = _by("--corners", corners, "9x6")
    if not FEWEST_CORNERS <= min(columns, rows) <= max(columns, rows) <= MOST_CORNERS:
        raise BadInput(f"--corners takes {FEWEST_CORNERS} to {MOST_CORNERS} each way, such as 9x6.")
    size, views, left_out = _chessboard_views(pictures, columns, rows)
    try:
        fit = fit_lens(views, columns, rows, size)
    except NoFit as error:
        raise BadInput(str(error)) from None
    path = calibration.save_lens(fit.lens)
    for picture in left_out:
        warn(f"Left out {picture}: no whole {columns}x{rows} pattern, or another size of picture.")
    if fit.reach < LEAST_REACH:
        warn("The edges are a guess. Add pictures with the pattern near each corner.")
    if as_json:
        print(json.dumps(asdict(fit.lens) | {"rms": fit.rms, "pictures": len(fit.errors)}))
    else:
        _say(
            f"The lens sees {fit.lens.degrees_across():.0f} degrees across (fx {fit.lens.fx:.1f}).",
            f"It fits {len(fit.errors)} pictures to {fit.rms:.2f} pixels (rms). Saved {path}.",
        )


@calibrate.command()
def corners(
    picture: Annotated[Path, typer.Argument(help="From `gemji calibrate --save FILE.jpg`.")],
    points: Annotated[
        list[str], typer.Argument(metavar="X,Y X,Y X,Y X,Y", help="Pixels, in any order.")
    ],
    cells: Annotated[str, typer.Option(metavar="5x5", help="7x7 for a Maze map.")] = "5x5",
) -> None:
    """Save the board's four outer corners, for a table on which the grid is not found."""

    typed = re.sub(r"[(),;]", " ", " ".join(points)).split()
    if len(typed) != 8 or not all(re.fullmatch(r"\d{1,6}(\.\d*)?", word) for word in typed):
        raise BadInput("Give four corners in pixels, such as 310,95 905,90 915,680 300,690.")
    pixels = [(float(x), float(y)) for x, y in zip(typed[::2], typed[1::2], strict=True)]
    height, width = load_picture(picture).shape[:2]
    shrunk = check_picture(picture) / max(width, height)
    size = round(width * shrunk), round(height * shrunk)
    try:
        given = Corners.in_any_order(size, pixels, *_by("--cells", cells, "5x5"))
    except ValueError as error:
        raise BadInput(f"Those corners will not do: {error}. Check each number.") from None
    _say(
        f"Saved {calibration.save_corners(given)}.",
        "If the camera or the board moves, run `gemji calibrate reset corners`.",
    )


@calibrate.command()
def reset(
    what: Annotated[str | None, typer.Argument(help="lens or corners. By default, both.")] = None,
) -> None:
    """Forget the lens model, the corners, or both."""

    if what and what.lower() not in SAVED:
        raise BadInput(f"There is no {what} to reset. Name lens or corners.")
    for name in [what.lower()] if what else SAVED:
        _say(f"Forgot the {name}." if calibration.forget(name) else f"No {name} to forget.")


def _say(*lines: str) -> None:
    print(*map(one_line, lines), sep="\n", flush=True)


def _by(option: str, text: str, example: str) -> tuple[int, int]:
    counts = re.fullmatch(r"\s*(\d{1,4})\s*(?:[x\u00d7*,]|by)\s*(\d{1,4})\s*", text.lower())
    if not counts:
        raise BadInput(f"{option} takes two numbers, such as {example}.")
    return int(counts[1]), int(counts[2])


def _save_picture(path: Path, picture: Picture) -> None:

    kind = ".png" if path.suffix.lower() == ".png" else ".jpg"
    files.save(path, cv2.imencode(kind, picture)[1].tobytes())
    _say(f"Saved {path}.")


def _chessboard_views(
    named: list[Path], columns: int, rows: int
) -> tuple[tuple[int, int], list[Points], list[Path]]:
    """The commonest size of picture, the corners found at that size, and the pictures left out."""

    paths = [path for name in named for path in (pictures_in(name) if name.is_dir() else [name])]
    for path in paths:
        check_picture(path)
    by_size: dict[tuple[int, int], dict[Path, Points]] = defaultdict(dict)
    for path in paths:
        picture = load_picture(path)
        views = by_size[picture.shape[1], picture.shape[0]]
        if (found := find_corners(picture, columns, rows)) is not None:
            views[path] = found
    size, views = max(by_size.items(), key=lambda entry: len(entry[1]))
    return size, list(views.values()), [path for path in paths if path not in views]
