import pytest

from referee.events import to_event
from referee.games import GAMES
from referee.judging import judge_events, judge_record
from referee.records import RecordError, parse_record
from referee.verdicts import Finished

HEADERS = {"maze": "map: 3233432 / 2342132 / 3344321 / 3443113 / 1314223 / 2214343 / 1434431\n"}


def judged(record):
    return [verdict for _, verdict in judge_record(parse_record(record))]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("typed", "logged", "winner"),
    [("Resigns", "resign 1", 2), ("resign 2", "resign 2", 1), ("timeout", "timeout 1", 2)],
)
def test_the_other_player_wins_and_the_log_replays(game, typed, logged, winner):
    verdicts = judged(f"game: {game}\n{HEADERS.get(game, '')}{typed}\n")
    assert (verdicts[1].move, verdicts[2]) == (logged, Finished(winner))
    assert [verdict for _, verdict in judge_events(map(to_event, verdicts))] == verdicts


@pytest.mark.parametrize(
    ("moves", "winner"),
    [("c3 NS; draw; resign 1", 3), ("c3 NS; draw; resign", 1), ("resign", None)],
)
def test_of_three_the_fewest_tiles_among_the_others_win(moves, winner):
    record = f"game: roots\nplayers: 3\n{moves}\n"
    assert judged(record)[-1] == Finished(winner)


def test_only_a_player_of_a_game_under_way_can_resign():
    with pytest.raises(RecordError, match="no Player 3"):
        judged("game: roots\nc3 NS\nresign 3\n")
    assert judged("game: roots\nc3 NS\nend\nresign 1\n")[-1].foul.rule == "game-over"
