"""`gemji replay`: go through a saved game."""

import sys
from typing import Annotated

from typer import Argument, Option

from gemji.displays.text_board import view_text
from gemji.errors import one_line
from gemji.history import saved_games
from gemji.history.timeline import Timeline
from gemji.live.options import plan
from gemji.live.playback import play_back
from gemji.opponent.worker import turning_points
from gemji.wording.written import written_with_reason

SavedGame = Annotated[
    str | None,
    Argument(metavar="[GAME]", help="A number from `gemji games`, or a log. By default, the last."),
]
NumberInLog = Annotated[
    int | None, Option(metavar="N", help="Which game of a log that holds several.")
]


def replay(
    game: SavedGame = None,
    number: NumberInLog = None,
    aloud: Annotated[
        bool, Option("--aloud", help="Play it through the speaker and the display.")
    ] = False,
) -> None:
    """Show a saved game move by move."""

    logged = saved_games.find_game(game, number)
    if aloud:
        play_back(logged, plan())
        return
    story, waiting = Timeline.of(logged), sys.stdin.isatty() and sys.stdout.isatty()
    steps = story.history.steps
    better = {id(steps[point.step].cause): point.better for point in turning_points(steps)}
    for entry in story.entries:
        print(one_line(written_with_reason(entry.verdict, story.game, story.names)))
        if id(entry.verdict) in better:
            print(f"A turning point. Better: {better[id(entry.verdict)]}")
        print(view_text(entry.view, entry.view.marked), end="\n\n")
        if waiting and entry is not story.entries[-1] and not _go_on():
            return


def _go_on() -> bool:
    try:
        return not input("Enter for the next, q to stop: ").strip().lower().startswith("q")
    except EOFError:
        return False
