"""What is said in Trio."""

from gemji.wording.common import AT_CELL, END_TAKEN_BACK, ENDED, GAME_OVER, TAKE_BACK
from gemji.wording.interface import Wording
from gemji.wording.lines import line
from gemji.wording.rulebook import Rulebook, Section, laying
from referee.pieces import Colour
from referee.rules import Setup
from tests.toy_game.rules import TRIO


def rulebook():
    example = laying("White begins.", TRIO.opening(Setup("trio")), "white a1", "a1 c3")
    return Rulebook("Trio", "Make a line.", (Section("Play", ("Take turns.",), (example,)),))


WORDS = Wording(
    opening=line("Trio", "Let's play Trio."),
    deeds={"claim": line("", "Player {player} lays a stone.", *AT_CELL), "end": ENDED},
    fouls={
        ("game-over", ""): GAME_OVER,
        ("no-room", ""): line("No room", "There is no room there.", cure=TAKE_BACK),
        ("colour", ""): line("Turn it over", "That is not your colour.", cure=TAKE_BACK),
        ("middle", ""): line("Edge first", "Begin at the edge.", cure=TAKE_BACK),
    },
    news={"middle-taken": line("Middle!", "Player {player} has the middle.")},
    undone={"claim": line("Taken back", "That stone is taken back."), "end": END_TAKEN_BACK},
    recognised=line("This is Trio", "The table shows Trio."),
    set_up=line("Trio", "For Trio, draw a grid of three by three."),
    rules=line("Trio", "Three in a line wins."),
    things={f"{colour} stone": line("", f"A {colour} stone.") for colour in Colour},
    facts={
        **{("lays", colour): line("", f"lays {colour}.") for colour in Colour},
        "stones": line("", "Stones laid:", "{count}."),
    },
    first_step="Lay a white stone.",
    rulebook=rulebook,
)
