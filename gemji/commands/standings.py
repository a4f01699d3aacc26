"""`gemji standings`: who has won most."""

import json
from pathlib import Path
from typing import Annotated, Any

from rich.console import Console
from rich.table import Column, Table
from typer import Argument, Option

from gemji.config import paths
from gemji.errors import one_line
from gemji.standings.outcomes import outcomes_in
from gemji.standings.ranking import Ranking
from gemji.standings.saved import Standings

Row = dict[str, Any]


def standings(
    logs: Annotated[
        list[Path] | None,
        Argument(metavar="[LOG]...", help="Count these logs, in place of the saved games."),
    ] = None,
    merge: Annotated[
        tuple[str, str] | None,
        Option(metavar="NAME INTO", help="From now on, count the first name as the second."),
    ] = None,
    split: Annotated[str | None, Option(metavar="NAME", help="Undo that name's merge.")] = None,
    club: Annotated[
        bool, Option("--club", help="Count the games that `gemji club` has kept.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
) -> None:
    """Show each named player's games, wins and ratings, and how they have done head to head."""
    saved = Standings(paths.club_folder() if club else paths.data_folder())
    outcomes = [each for log in logs for each in outcomes_in(log)] if logs else saved.outcomes()
    if split is not None:
        saved.split(split)
    if merge:
        saved.merge(*merge, outcomes)
    rows = Ranking(outcomes, saved.merges()).rows()
    if as_json:
        print("".join(json.dumps(row) + "\n" for row in rows), end="")
    elif rows:
        console = Console(markup=False, emoji=False, highlight=False)
        console.print(_overall(rows))
        for table in (_by_game(rows), _head_to_head(rows)):
            if table.row_count:
                console.print("", table)
    else:
        print("No named player has finished a game yet. Give names on the page, or with --names.")


def _overall(rows: list[Row]) -> Table:
    table = _table(["Name"], ["Games", "Wins", "Ties"])
    for row in rows:
        _add(table, row["name"], row["games"], row["wins"], row["ties"])
    return table


def _by_game(rows: list[Row]) -> Table:
    table = _table(["Game", "Name"], ["Games", "Wins", "Rating"])
    records = [{**each, "name": row["name"]} for row in rows for each in row["by_game"]]
    for each in sorted(records, key=lambda each: (each["game"], -each["rating"])):
        _add(table, each["game"].title(), each["name"], each["games"], each["wins"], each["rating"])
    return table


def _head_to_head(rows: list[Row]) -> Table:
    table, listed = _table(["Name", "Against"], ["Won", "Lost", "Tied"]), set()
    for row in rows:
        listed.add(row["name"])
        for met in row["head_to_head"]:
            if met["name"] not in listed:
                _add(table, row["name"], met["name"], met["wins"], met["losses"], met["ties"])
    return table


def _table(words: list[str], numbers: list[str]) -> Table:
    columns = (Column(heading, justify="right") for heading in numbers)
    return Table(*words, *columns, box=None, pad_edge=False)


def _add(table: Table, *cells: object) -> None:
    table.add_row(*(one_line(str(cell)) for cell in cells))
