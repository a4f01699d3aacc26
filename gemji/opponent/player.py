"""The former names of `gemji.live.assistant`."""

from gemji.live.assistant import Assistant as Opponent
from gemji.opponent.seat import Response as Answer

__all__ = ["Answer", "Opponent"]
