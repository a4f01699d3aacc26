"""Verdicts in writing, with the cell names that speech leaves out."""

import re
from collections.abc import Sequence

from gemji.wording import announce
from referee.verdicts import Corrected, Finished, Fouled, Moved, Started, TookBack, Verdict
from referee.view import name_of as name_of


def result_words(winner: int | None, names: Sequence[str] = ()) -> str:
    return f"{name_of(winner, names)} wins" if winner else "A tie"


def with_names(words: str, names: Sequence[str]) -> str:
    """For screens. The voice has only recorded phrases, so it keeps to the players' numbers."""
    return re.sub(r"Player (\d)", lambda found: name_of(int(found[1]), names), words)


def written(verdict: Verdict, names: Sequence[str] = ()) -> str:
    """Empty for a verdict that is no part of the game's story."""
    match verdict:
        case Started(setup):
            parts = [setup.game.title(), f"{setup.players} players", *sorted(setup.rules)]
            return ", ".join(parts)
        case Moved(player, move):
            return f"{name_of(player, names)}: {move}" + (" (accepted)" if verdict.forced else "")
        case Fouled(player, move, foul):
            return f"{name_of(player, names)}: {move} is illegal ({foul.rule})"
        case TookBack(_, move, revised=True):
            return f"Read wrongly: {move}"
        case TookBack(_, move, steps):
            return f"Taken back: {move}" if steps else f"Foul taken back: {move}"
        case Corrected(facts):
            return "Corrected: " + ", ".join(f"{name} {value}" for name, value in facts.items())
        case Finished(winner):
            return f"Result: {result_words(winner, names)}" if winner else "Result: a tie"
    return ""


def written_with_reason(verdict: Verdict, game: str, names: Sequence[str] = ()) -> str:
    if isinstance(verdict, Fouled):
        return f"{written(verdict, names)}. {announce.reason(verdict, game)}"
    return written(verdict, names)
