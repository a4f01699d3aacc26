"""A solo game from pixels to result. The film's player hears the referee, and does as it says."""

from benchmarks.filming import OPENING_SECONDS, SEATS, framed_cells
from benchmarks.refereeing import read_log
from gemji.config.settings import Settings
from gemji.live.watchers import plain_watcher
from models.synthetic import strokes
from models.synthetic.film import Shoot
from referee.following import Choices, Follower
from referee.games.maze.moves import Pass
from tests.referee.simulated import brief
from tests.rooms import clear_room
from tests.solo import Person, solo_loop
from vision.frames import Frame

RATE = 4  # frames a second
PAUSE_SECONDS = 0.5
LATEST_SECONDS = 3.0  # for an answer, after the hand has gone
MISPLACED_AT = 8  # moves


def solo_film(person, moments):
    cells, _ = framed_cells(person.script)
    rng, room = clear_room(cells, (640, 480), family=strokes.arrow)
    shoot = Shoot(rng, room.stage, room.sensor, RATE)
    seat = shoot.seat(SEATS[2][0])

    def reach(way, piles):
        heard = len(moments)
        yield from shoot.reach(seat, way, piles)
        until = shoot.seconds + LATEST_SECONDS
        while not any(moment.announcement.tone and not moment.silent for moment in moments[heard:]):
            assert shoot.seconds < until, f"no answer to {way} by {until} s"
            yield from shoot.wait(1 / RATE)
        yield from shoot.wait(PAUSE_SECONDS)

    shoot.lay(person.piles)
    yield from shoot.wait(OPENING_SECONDS + PAUSE_SECONDS)
    while not person.position.result and len(person.game) < 80:
        move = person.next_move(moments)
        if len(person.game) == MISPLACED_AT + 1:
            walks = person.position.walks(person.position.to_move)
            wrong = next(w for w in walks if w.start == move.start and w != move)
            yield from reach(wrong.deed.cells, person.laid(wrong))
            yield from reach(wrong.deed.cells[::-1], person.piles)
        person.make(move)
        if not isinstance(move, Pass):
            yield from reach(move.deed.cells, person.piles)


def test_a_filmed_solo_game_is_followed_to_its_end(tmp_path):
    person, follower = Person(seed=2, player=2), Follower(Choices())
    settings = Settings(solo="hard", solo_player=1)
    loop, log_writer, moments = solo_loop(plain_watcher, tmp_path, settings, follower)
    for index, picture in enumerate(solo_film(person, moments)):
        loop.step(Frame(picture, index / RATE))
    log_writer.close()
    events = read_log(log_writer.path)
    position = person.game[0]
    for event in (event for event in events if event["type"] == "move"):
        position = position.play(position.parse(event["move"]))
    assert position == person.position and position.result.winner == 1
    story = [each.split()[0] for each in brief(events, ("illegal", "restored", "undone", "result"))]
    assert story == ["wrong-place", "restored", "result"]
