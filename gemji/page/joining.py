"""Joins the page to a run, and on a box invites phones to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from gemji.box.inviter import Inviter
from gemji.config.settings import is_service
from gemji.history.log_format import LoggedGame
from gemji.live.session import Session
from gemji.page.serving import serving
from gemji.page.shared_state import Controls, SharedState


@contextmanager
def serve_page(session: Session, resumed: LoggedGame | None) -> Iterator[None]:
    controls = Controls(
        session.inbox.ask, lambda: session.settings, session.retune, session.calibrated
    )
    state = SharedState(session.snapshot, resumed)
    session.announcer.join(state.hear)
    session.each_turn.append(state.look)
    with serving(state, controls) as invite:
        session.devices.invite = invite
        if is_service():
            inviter = Inviter(invite, session.devices.listeners)
            session.announcer.join(inviter.hear)
            session.each_turn.append(inviter.step)
        yield
