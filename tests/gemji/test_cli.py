import json
import zipfile
from pathlib import Path

import pytest
import typer

from gemji.cli import main
from gemji.commands.check import check
from gemji.commands.watch import watch
from gemji.errors import BadInput
from gemji.history import log_format

SAMPLES = Path(__file__).parents[1] / "samples"
LOG = SAMPLES / "log-1.jsonl"
RECORD = "game: roots\n\nc3 NS\nc4 E\nc4 S\nend\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("GEMJI_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("GEMJI_DEBUG", raising=False)
    monkeypatch.chdir(tmp_path)


def checked(capsys, *files):
    status = main(["check", "--json", *map(str, files)])
    return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("wacth", "watch"),
        ("watch --players many", "--players"),
        ("watch --game chess", "roots, maze"),
        ("watch --game maze --players 3", "2 players"),
        ("watch --game roots --rule up-to", "stroke-link"),
        ("watch --solo grandmaster", "easy, medium, hard"),
        ("watch --solo easy --game roots", "cannot play Roots"),
        ("watch --solo easy --solo-player 3", "--solo-player"),
        ("watch missing.mp4 --log new.jsonl", "missing.mp4"),
        ("watch torn.zip", "not a whole gemji report"),
        ("watch newer.zip", "format 2"),
        ("watch log.jsonl --rejudge", "takes a report"),
        ("watch torn.zip --rejudge", "not a whole gemji report"),
        ("watch --names A,B,C,D,E", "more than 4 players"),
        ("watch --clock soon", "10+5"),
        ("club", "--mqtt"),
        ("club mqtts://ann:secret@localhost", "://...@localhost"),
        ("check", "FILE"),
        ("check missing\x1b[2J.txt", "missing?[2J.txt"),
        ("check .", "directory"),
        ("check nonsense.txt", "nonsense.txt, line 2"),
        ("report", "No game is saved"),
        ("report log.jsonl --number 2", "holds 1"),
        ("report log.jsonl --output log.jsonl", "holds something else"),
    ],
)
def test_bad_input_gets_one_line_and_status_2_and_changes_nothing(capsys, arguments, cause):
    Path("nonsense.txt").write_text("game: roots\nc3 up\n")
    Path("log.jsonl").write_bytes(LOG.read_bytes())
    Path("torn.zip").write_bytes((SAMPLES / "report-1.zip").read_bytes()[:300])
    with zipfile.ZipFile("newer.zip", "w") as newer:
        newer.writestr("report.json", '{"format": 2}')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(arguments.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_check_skips_an_illegal_line_and_ends_with_status_1(capsys, encoding):
    Path("record").write_text(RECORD, encoding)
    status, events = checked(capsys, "record")
    assert status == 1
    assert [(e["type"], e.get("player"), e.get("rule")) for e in events] == [
        ("game", None, None),
        ("move", 1, None),
        ("illegal", 2, "mismatch"),
        ("move", 2, None),
        ("move", 1, None),
        ("result", None, None),
    ]
    assert main(["check", "record"]) == 1
    assert "4  Player 2: c4 E is illegal (mismatch). A blank side" in capsys.readouterr().out


def test_a_legal_record_is_status_0(capsys):
    Path("record").write_text(RECORD.replace("c4 E\n", ""))
    assert checked(capsys, "record", "record")[0] == 0


def test_format_1_logs_and_reports_are_still_read(capsys):
    _, events = checked(capsys, LOG)
    assert [e["type"] for e in events] == ["game", "move", "illegal", *["move"] * 12, "result"]
    assert not any("t" in event for event in events)
    assert main(["watch", str(SAMPLES / "report-1.zip"), "--batch", "--log", "out"]) == 0
    assert "Player 1 wins!" in capsys.readouterr().out
    assert Path("out").read_text() == LOG.read_text()


@pytest.mark.parametrize("junk", [None, True, -(10**30), float("nan"), "?", [[10**9, 0]], {}])
def test_a_log_with_any_one_field_spoilt_is_used_or_refused_by_name(junk):
    events = [json.loads(line) for line in LOG.read_text().splitlines()]
    events = [*events[:4], events[-1]]
    for at, event in enumerate(events):
        for field in event:
            text = log_format.as_text([*events[:at], event | {field: junk}, *events[at + 1 :]])
            Path("spoilt").write_text(text)
            with zipfile.ZipFile("spoilt.zip", "w") as report:
                report.writestr("report.json", '{"format": 1}')
                report.writestr("game.jsonl", text)
            for use in (
                lambda: check([Path("spoilt")]),
                lambda: watch("spoilt.zip", batch=True),
            ):
                try:
                    use()
                except BadInput as error:
                    assert str(error).startswith("spoilt")
                except typer.Exit as exit_:
                    assert exit_.exit_code == 1


def test_a_logs_game_may_be_named_in_any_letter_case(capsys):
    Path("log").write_text(LOG.read_text().replace('"roots"', '" Roots"'))
    assert main(["check", "log"]) == 1
    assert "meets a stroke" in capsys.readouterr().out


def test_a_lines_type_may_be_in_any_letter_case_and_with_spaces(capsys):
    Path("log").write_text(
        LOG.read_text().replace('"move",', '" Move",').replace('"game",', '"GAME ",')
    )
    assert checked(capsys, "log")[1][1:] == checked(capsys, LOG)[1][1:]
