"""Where things are kept. Asking creates nothing."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Holds calibration, taught tiles and the games folder."""
    return _chosen_home() or platformdirs.user_data_path("gemji", appauthor=False)


def data_file(name: str, folder: Path | None = None) -> Path:
    return (folder or data_folder()) / f"{name}.json"


def games_folder() -> Path:
    return data_folder() / "games"


def club_folder() -> Path:
    return data_folder() / "club"


def settings_file() -> Path:
    folder = _chosen_home() or platformdirs.user_config_path("gemji", appauthor=False)
    return folder / "settings.toml"


def options_file(game: str) -> Path:
    return settings_file().with_name(f"{game}.toml")


def _chosen_home() -> Path | None:
    chosen = os.environ.get("GEMJI_HOME")
    return Path(chosen).expanduser() if chosen else None
