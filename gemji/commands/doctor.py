"""`gemji doctor`: try every part, and give the cure for each that is wrong."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

import typer

from gemji.config import paths
from gemji.config.settings import Settings, load_settings
from gemji.errors import BadInput, one_line
from gemji.setup import doctor as parts
from gemji.setup.doctor import Finding, Health


def doctor(
    source: Annotated[
        str | None, typer.Argument(help="As for `gemji watch`. By default, the settings' own.")
    ] = None,
    speaker: Annotated[str | None, typer.Option(metavar="NAME", help="Try this speaker.")] = None,
    display: Annotated[str | None, typer.Option(metavar="NAME", help="Try this display.")] = None,
    listen: Annotated[
        int, typer.Option(min=0, max=600, metavar="SECONDS", help="Print button presses meanwhile.")
    ] = 0,
) -> None:
    """Try the camera, sound, display, buttons, saved files, model, disk and network."""

    try:
        settings = load_settings()
    except BadInput:
        settings = Settings()  # The first check says why.
    settings = replace(
        settings,
        source=source or settings.source,
        speaker=speaker or settings.speaker,
        display=display or settings.display,
    )
    checks: dict[str, Callable[[], Finding]] = {
        "settings": parts.check_settings,
        "files": parts.check_files,
        "camera": lambda: parts.check_camera(settings),
        "sound": lambda: parts.check_sound(settings),
        "display": lambda: parts.check_display(settings),
        "model": parts.check_model,
        "disk": lambda: parts.check_disk(paths.games_folder()),
        "network": parts.check_network,
        "permissions": parts.check_permissions,
        "buttons": lambda: parts.check_buttons(settings, listen, _show_press),
    }
    failures = {}
    for part, check in checks.items():
        finding = parts.attempt(check)
        print(f"{finding.health:<5}{part:<13}{one_line(finding.words)}", flush=True)
        if finding.health is Health.BAD:
            failures[part] = finding.words
    if failures:
        first = next(iter(failures.values()))
        raise BadInput(f"Not ready ({', '.join(failures)}). {first}")


def _show_press(press: str) -> None:
    print(f"{'':<5}{'pressed':<13}{press}", flush=True)
