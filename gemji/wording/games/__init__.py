"""Each game's words: one folder each, and one entry here."""

from gemji.wording.games.gemmea import GEMMEA
from gemji.wording.games.maze import MAZE
from gemji.wording.games.roots import ROOTS
from gemji.wording.interface import Wording

WORDINGS: dict[str, Wording] = {"roots": ROOTS, "maze": MAZE, "gemmea": GEMMEA}
