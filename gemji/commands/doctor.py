"""`gemji doctor`: try every part, and give the cure for each that is wrong."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

import typer

from gemji.errors import BadInput, one_line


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
    """Try the camera, sound, display, buttons, model, disk and permissions."""
    from gemji.config import paths
    from gemji.config.settings import Settings, load_settings
    from gemji.setup import doctor
    from gemji.setup.doctor import Finding, Health

    settings = Settings()

    def check_settings() -> Finding:
        nonlocal settings
        settings = load_settings()
        path = paths.settings_file()
        return Finding(Health.GOOD, f"{path}" if path.exists() else f"The defaults: no {path}")

    def chosen() -> Settings:
        return replace(
            settings,
            source=source or settings.source,
            speaker=speaker or settings.speaker,
            display=display or settings.display,
        )

    checks: dict[str, Callable[[], Finding]] = {
        "settings": check_settings,
        "camera": lambda: doctor.check_camera(chosen()),
        "sound": lambda: doctor.check_sound(chosen()),
        "display": lambda: doctor.check_display(chosen()),
        "model": doctor.check_model,
        "disk": lambda: doctor.check_disk(paths.games_folder()),
        "permissions": doctor.check_permissions,
        "buttons": lambda: doctor.check_buttons(settings, listen, _show_press),
    }
    failures = {}
    for part, check in checks.items():
        finding = doctor.attempt(check)
        print(f"{finding.health:<5}{part:<13}{one_line(finding.words)}", flush=True)
        if finding.health is Health.BAD:
            failures[part] = finding.words
    if failures:
        first = next(iter(failures.values()))
        raise BadInput(f"Not ready ({', '.join(failures)}). {first}")


def _show_press(press: str) -> None:
    print(f"{'':<5}{'pressed':<13}{press}", flush=True)
