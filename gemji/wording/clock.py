"""What is said of the clock, and of a game that is given up."""

from gemji.wording.lines import line
from referee.rules import Loss

WARNINGS = {
    60: line("One minute left", "Player {player},", "you have one minute left."),
    10: line("Ten seconds left", "Player {player},", "ten seconds."),
}
"""By the seconds that are left."""
LOSSES = {
    Loss.RESIGN.value: line("Player {player} resigns", "Player {player} resigns."),
    Loss.TIMEOUT.value: line("Out of time", "Player {player} is out of time."),
}
