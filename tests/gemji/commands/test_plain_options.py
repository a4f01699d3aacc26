import subprocess
import sys
from functools import wraps

import pytest
import typer

from gemji.commands.plain_options import PlainOptions
from gemji.commands.watch import watch


def taken(arguments, cls):
    """The options that `watch` would get, or the words of the refusal."""
    app = typer.Typer(add_completion=False)
    app.command(cls=cls)(wraps(watch)(lambda **options: options))
    try:
        return app(arguments.split(), standalone_mode=False)
    except typer.TyperException as error:
        return error.format_message()


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "--resume",
        "film.mp4 --batch --log new.jsonl --game maze --rule up-to --rule step-off",
        "--port=0 --players 3 --players 04 --names= --solo-player 2 -- --odd",
        "--log .",
        "--port 65535",
        "--port 65536",
        "--solo-player 0",
        "--players -1",
        "--players +3",
        "--players 3.0",
        "--players \N{ARABIC-INDIC DIGIT THREE}",
        "--players",
        "--resume=yes",
        "--unknown",
        "one.mp4 two.mp4",
        "--port 1 --help",
    ],
)
def test_options_are_taken_and_refused_as_typer_would(arguments):
    assert taken(arguments, PlainOptions) == taken(arguments, None)


def test_a_referee_loads_no_library_that_it_can_do_without():
    code = (
        "import sys, gemji.cli, gemji.page.joining\n"
        "gemji.cli.main('watch f.mp4 --port 0 --log new.jsonl --game chess --batch'.split())\n"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "gemji.live.run" in loaded
    assert not {"av", "charset_normalizer", "PIL", "pydantic", "segno"} & loaded
