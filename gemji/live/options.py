"""What one run of the referee is to do, from the saved settings and the command line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gemji.config import game_options
from gemji.config.damage import unless_damaged
from gemji.config.settings import PageAccess, Settings, load_settings, sound_settings
from gemji.errors import BadInput
from gemji.history.log_format import tidy_names
from referee.clock import parse_control
from referee.following import Choices, Follower
from referee.games import GAMES, find_game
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

    @property
    def unattended(self) -> bool:
        """As a box starts. With no keyboard to mend anything from, it must come up regardless."""
        return self.resume and not self.log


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
    names: str = "",
    mirrored: bool = False,
    keep_film: bool = False,
    clock: str | None = None,
    mqtt: str | None = None,
    mqtt_ca: str | None = None,
    table: str | None = None,
) -> WatchOptions:
    """Takes the options of `gemji watch`, and refuses a game that cannot be set up so."""
    if resume and not log:
        saved = unless_damaged(load_settings) or Settings(**sound_settings())
    else:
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
        mirrored=mirrored or saved.mirrored,
        keep_film=keep_film or saved.keep_film,
        clock=saved.clock if clock is None else _clock(clock),
        mqtt=mqtt or saved.mqtt,
        mqtt_ca=mqtt_ca or saved.mqtt_ca,
        table=table or saved.table,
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
    choices = replace(choices, foul_wait=foul_wait, names=_names(names))
    return WatchOptions(settings, choices, log, resume, batch)


def with_corrections(run: WatchOptions) -> WatchOptions:
    """Adds the owner's corrections to the games, from those files that are sound."""
    options = {
        game: unless_damaged(partial(game_options.load_corrections, game)) or {}
        for game in correctable_games(run)
    }
    return replace(run, choices=replace(run.choices, options=options))


def correctable_games(run: WatchOptions) -> list[str]:
    """A faulty file does not hold up a game that has no use for it."""
    return [game for game in game_options.CORRECTABLE if run.choices.game in (None, game)]


def _names(typed: str) -> tuple[str, ...]:
    names = tidy_names(re.split("[,;\uff0c]", typed.strip(" ,"))) if typed.strip(" ,") else ()
    if len(names) > (most := max(game.players[-1] for game in GAMES.values())):
        raise BadInput(f"No game is for more than {most} players. Give --names fewer names.")
    return names


def _clock(typed: str) -> str:
    try:
        return str(parse_control(typed) or "none")
    except RefereeError as error:
        raise BadInput(f"{error}.") from error


def _level(typed: str) -> str:
    if tidy(typed) not in (*Level, "none"):
        raise BadInput(
            f"There is no level {quoted(typed)}. Give --solo {', '.join(Level)} or none."
        )
    return tidy(typed)
