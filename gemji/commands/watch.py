"""`gemji watch`: referee a game."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gemji.errors import BadInput
from gemji.history import bug_report
from gemji.live.options import plan, with_corrections
from gemji.live.playback import replay
from gemji.live.run import referee_table


def watch(
    source: Annotated[
        str | None,
        Argument(
            help="picamera, webcam, a stream's URL, a film, a folder of pictures or a report. "
            "By default, the first camera."
        ),
    ] = None,
    game: Annotated[
        str | None, Option(metavar="NAME", help="By default, recognised from the table.")
    ] = None,
    players: Annotated[int, Option(metavar="N", help="How many are playing.")] = 2,
    rule: Annotated[
        list[str] | None, Option(metavar="NAME", help="A house rule. May be given again.")
    ] = None,
    log: Annotated[
        Path | None,
        Option(metavar="FILE", help="Log every game here. By default, each gets a saved file."),
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Carry on the last logged game.")] = False,
    batch: Annotated[
        bool,
        Option("--batch", help="Go through a film at full speed, with no devices unless named."),
    ] = False,
    speaker: Annotated[
        str | None, Option(metavar="NAME", help="auto, none, wav:FILE, or part of a device's name.")
    ] = None,
    display: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="none, png:FOLDER, ssd1306, sh1106, st7789, ili9341 or framebuffer.",
        ),
    ] = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65_535, help="Serve the page on this port. 0 is any."),
    ] = None,
    solo: Annotated[
        str | None,
        Option(metavar="LEVEL", help="Play Maze against the referee: easy, medium or hard."),
    ] = None,
    solo_player: Annotated[
        int | None, Option(metavar="N", min=1, max=2, help="The referee's seat. By default, 2.")
    ] = None,
    names: Annotated[
        str,
        Option(metavar="NAME,NAME", help="The players, in the order of the first game's turns."),
    ] = "",
    mirrored: Annotated[
        bool, Option("--mirrored", help="The camera gives a mirror image: turn it back.")
    ] = False,
    keep_film: Annotated[
        bool, Option("--keep-film", help="Keep the frames that were looked at, for `gemji report`.")
    ] = False,
    clock: Annotated[
        str | None,
        Option(metavar="TIME", help="10+5 (minutes each, plus seconds a move), or 30/move."),
    ] = None,
    mqtt: Annotated[
        str | None, Option(metavar="URL", help="Publish the log to mqtt://HOST:PORT, or mqtts://.")
    ] = None,
    mqtt_ca: Annotated[
        str | None, Option(metavar="FILE", help="What signed the broker's certificate.")
    ] = None,
    table: Annotated[
        str | None, Option(metavar="NAME", help="This table's name on the broker.")
    ] = None,
    rejudge: Annotated[
        bool, Option("--rejudge", help="Referee a report's film afresh, in place of its log.")
    ] = False,
) -> None:
    """Watch a table, rule on every move aloud and on a display, and log the game."""
    run = plan(
        source,
        game=game,
        players=players,
        rules=rule or (),
        log=log,
        resume=resume,
        batch=batch,
        speaker=speaker,
        display=display,
        port=port,
        solo=solo,
        solo_player=solo_player,
        names=names,
        mirrored=mirrored,
        keep_film=keep_film,
        clock=clock,
        mqtt=mqtt,
        mqtt_ca=mqtt_ca,
        table=table,
    )
    is_report = bug_report.is_report(run.settings.source)
    if rejudge and not is_report:
        raise BadInput("--rejudge takes a report's ZIP file. Make one with `gemji report`.")
    if rejudge:
        from gemji.live import rejudging  # Late, to spare other runs the memory of PyAV.

        rejudging.rejudge(Path(run.settings.source), run)
    elif is_report:
        replay(Path(run.settings.source), run)
    else:
        referee_table(with_corrections(run))
