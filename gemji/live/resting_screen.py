"""What the displays go back to, once passing words have been read."""

from gemji.config.settings import Speech
from gemji.live.snapshot import Snapshot
from gemji.wording import announce
from gemji.wording.announcements import Announcement


def lasting_words(standing: Snapshot) -> Announcement | None:
    if standing.obstacle:
        return standing.obstacle.told
    if standing.paused:
        return None
    if standing.question:
        return announce.question(standing.question)
    if standing.foul:
        return announce.announce([standing.foul], standing.game, standing.view, Speech.BRIEF)
    return None
