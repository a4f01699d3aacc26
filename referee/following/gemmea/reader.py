"""Gemmea as the camera sees it. The board's markers name its cells, so it needs no placing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, cast

from referee.following.findings import Finding, Gone, Unclear
from referee.following.gemmea.differences import Differences
from referee.following.gemmea.verdict import GemmeaComparison
from referee.following.interface import TableReader
from referee.following.observation import Observation
from referee.games.gemmea.board import ARMS, CARTS
from referee.games.gemmea.rules import PLAYERS, Gemmea
from referee.history import GameHistory
from referee.pieces import Cell, Token
from referee.placement import Placement
from referee.rules import News, Position, Setup
from referee.verdicts import Corrected, Learnt, Notice, NoticeKind, Started, Verdict


class GemmeaTable(TableReader):
    unseen_move = "skip"
    has_set_up = True

    def begin(
        self, setup: Setup, sight: Observation, insist: bool, guessed: bool
    ) -> list[Verdict] | Unclear | None:
        if (looks := _looks(sight)) is None:
            return None
        if looks.kit.too_small:
            return Unclear(News("board-small"))
        opening, kit, started = Gemmea.opening(setup), looks.kit, Started(setup, Placement())
        if kit.carts == opening.carts and len(kit.tokens) <= 1:
            return [started]
        under_way = all(map(looks.whole, PLAYERS)) and max(kit.home) < CARTS
        if under_way and (insist or sight.before is None):
            return [
                started,
                Corrected(self.adopt(opening, sight)),
                Notice(News(NoticeKind.JOINED, 1)),
            ]
        if wrong := looks.differences(opening):
            return Unclear(News("carts-misplaced", cells=tuple(sorted(wrong))))
        hidden = looks.hidden.intersection(opening.carts)
        return Unclear(News("board-hidden" if hidden else "carts-misplaced", cells=tuple(hidden)))

    def locate(self, history: GameHistory, sight: Observation) -> list[Placement]:
        position, looks = cast(Gemmea, history.position), _looks(sight)
        fits = looks and len(looks.departures(position)) <= max(len(position.carts) // 2, 2)
        return [Placement()] if fits else []

    def study(self, history: GameHistory, sight: Observation) -> Learnt | None:
        if (looks := _looks(sight)) is None:
            return None
        if history.placement is None:
            return Learnt(placement=Placement())
        position = cast(Gemmea, history.position)
        agreed = sorted(cell for cell in history.misread if looks.reads_as(position, cell))
        return Learnt(misread=dict.fromkeys(agreed, "")) if agreed else None

    def explain(self, history: GameHistory, sight: Observation, guessed: bool) -> Finding:
        if (looks := _looks(sight, frozenset(history.misread))) is None:
            return Gone()
        if looks.kit.too_small:
            return Unclear(News("board-small"))
        return GemmeaComparison(history, sight, looks).finding()

    def adopt(self, position: Position[Any], sight: Observation) -> Mapping[str, str]:
        if (looks := _looks(sight)) is None:
            return {}
        position = cast(Gemmea, position)
        piles: dict[Cell, list[Token]] = {cell: [] for cell in looks.lost_tokens(position)}
        piles |= {token.cell: [] for token in looks.new_tokens(position) if token.cell in ARMS}
        for token in looks.kit.tokens:
            piles.get(token.cell, []).append(token)
        facts = {cell.name: _pile_text(pile) for cell, pile in sorted(piles.items())}
        return facts | _carts_adopted(position, looks)


def _looks(sight: Observation, overruled: frozenset[Cell] = frozenset()) -> Differences | None:
    kit = sight.board.kit
    return Differences(kit, sight.board.covered, overruled) if kit else None


def _pile_text(pile: list[Token]) -> str:
    return " ".join(f"{'block' if t.blocks else 'boost'} {t.player}" for t in pile) or "empty"


def _carts_adopted(position: Gemmea, looks: Differences) -> dict[str, str]:
    """A cart that is nowhere to be seen is taken to be home."""
    carts = {cell: player for cell, player in position.carts.items() if cell in looks.hidden}
    carts |= looks.kit.carts
    names = [sorted(cell.name for cell in carts if carts[cell] == player) for player in PLAYERS]
    if carts == position.carts or max(map(len, names)) > CARTS:
        return {}
    return {"carts": " / ".join(" ".join(own) or "none" for own in names)}
