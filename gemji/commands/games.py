"""`gemji games`: list the saved games."""

import json
from typing import Annotated

from typer import Option

from gemji.config import paths
from gemji.errors import BadInput, one_line
from gemji.history import log_format, saved_games


def games(
    as_csv: Annotated[bool, Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """List the saved games, oldest first."""

    if as_csv and as_json:
        raise BadInput("--csv and --json are two kinds of list. Give one of them.")
    summaries = [saved_games.summary(path) for path in log_format.saved_games(paths.games_folder())]
    if as_csv:
        print(saved_games.as_csv(summaries), end="")
    elif as_json:
        print("".join(json.dumps(each.fields) + "\n" for each in summaries), end="")
    elif not summaries:
        print("No game has been saved yet.")
    else:
        for each in summaries:
            when = one_line(each.started[:16].replace("T", " "))
            who = one_line(f"{each.result} ({', '.join(each.players)})".removesuffix(" ()"))
            number, game = log_format.counter_of(each.path), one_line(each.game)
            print(f"{number:5}  {when:16}  {game:7} {each.moves:3} moves  {who}")
