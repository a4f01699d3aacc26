"""What one run of the referee is to do, from the saved settings and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gemji.config.settings import PageAccess, Settings, load_settings
from gemji.errors import BadInput
from referee.following import Choices, Follower
from referee.games import find_game
from referee.notation import quoted, tidy
from referee.opponent import Level, adviser_for
from referee.rules import RefereeError


@dataclass(frozen=True)
class WatchOptions:
    settings: Settings
    choices: Choices
    log: Path | None = None
    resume: bool = False
    batch: bool = False


def plan(
    source: str | None = None,
    *,
    game: str | None = None,
    players: int = 2,
    rules: Sequence[str] = (),
    log: Path | None = None,
    resume: bool = False,
    batch: bool = False,
    speaker: str | None = None,
    display: str | None = None,
    port: int | None = None,
    solo: str | None = None,
    solo_player: int | None = None,
) -> WatchOptions:
    """Takes the options of `gemji watch`, and refuses a game that cannot be set up so."""
    saved = load_settings()
    settings = replace(
        saved,
        source=source or saved.source,
        speaker=speaker or ("none" if batch else saved.speaker),
        display=display or ("none" if batch else saved.display),
        page=PageAccess.LOCAL if port is not None and saved.page is PageAccess.NONE else saved.page,
        page_port=saved.page_port if port is None else port,
        solo=_level(solo) if solo is not None else saved.solo,
        solo_player=solo_player or saved.solo_player,
    )
    house_rules = frozenset(tidy(" ".join(rules)).replace(",", " ").split())
    try:
        choices = Choices(find_game(game).name if game else None, players, house_rules)
        Follower(choices)
    except RefereeError as error:
        raise BadInput(f"Cannot set that game up: {error}.") from error
    if solo and settings.solo != "none" and choices.game and not adviser_for(choices.game).choose:
        raise BadInput(
            f"The referee cannot play {find_game(choices.game).title}. Leave out --solo."
        )
    # Even with no wait asked for, a foul must stand long enough to be sure of.
    foul_wait = max(choices.foul_wait, settings.foul_wait_seconds)
    return WatchOptions(settings, replace(choices, foul_wait=foul_wait), log, resume, batch)


def _level(typed: str) -> str:
    if tidy(typed) not in (*Level, "none"):
        raise BadInput(
            f"There is no level {quoted(typed)}. Give --solo {', '.join(Level)} or none."
        )
    return tidy(typed)
