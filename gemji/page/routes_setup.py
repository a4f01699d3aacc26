"""The page's requests for aiming, corners, the lesson, and the sound and display."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from calibration.corners import Corners
from calibration.lens import Lens
from gemji.config import calibration, lesson
from gemji.config.settings import Speech, save_settings
from gemji.controls import requests
from gemji.errors import BadInput
from gemji.page import pictures
from gemji.page.request_body import body_of, field
from gemji.page.shared_state import Controls, SharedState
from gemji.page.to_json import Json, plain
from gemji.wording.announcements import Invitation
from referee.commands import Repeat

NUMBERS = ("volume", "leading_silence_seconds")
LESSON_ORDERS = {
    "start": requests.Action.TEACH,
    "take": requests.Action.TAKE,
    "stop": requests.Action.STOP_TEACHING,
}


class SettingUp:
    def __init__(
        self,
        table: SharedState,
        controls: Controls,
        lens: Callable[[], Lens | None],
        invite: Callable[[], Invitation | None],
    ) -> None:
        self._table, self._controls, self._lens, self._invite = table, controls, lens, invite
        self._raw = pictures.Shared(pictures.PICTURE_SECONDS)
        self._advice = pictures.Shared(pictures.ADVICE_SECONDS)

    def routes(self) -> list[Route]:
        return [
            Route("/set-up", self._overview),
            Route("/set-up/camera", self._camera),
            Route("/set-up/advice", self._aim),
            Route("/set-up/corners", _posted(self._corners), methods=["POST"]),
            Route("/set-up/lesson", _posted(self._lesson), methods=["POST"]),
            Route("/set-up/settings", _posted(self._settings), methods=["POST"]),
        ]

    def _overview(self, request: Request) -> Response:
        choices, settings = self._choices(), self._controls.settings()
        return JSONResponse(
            {
                "settings": {name: getattr(settings, name) for name in (*choices, *NUMBERS)},
                "choices": choices,
                "corners": _saved_corners(),
                "invitation": _invitation_shape(self._invite()),
            }
        )

    def _camera(self, request: Request) -> Response:
        """Not straightened, since corners are kept in the camera's own pixels."""
        snapshot = replace(self._table.snapshot, grid=None)
        return JSONResponse(self._raw.get(lambda: pictures.picture_shape(snapshot, [], None)))

    def _aim(self, request: Request) -> Response:
        picture = self._table.snapshot.picture
        return JSONResponse(self._advice.get(lambda: pictures.advice_shape(picture, self._lens())))

    def _corners(self, body: dict[str, Any]) -> None:
        if body.get("forget"):
            calibration.forget("corners")
        else:
            calibration.save_corners(self._given_corners(body))
        self._controls.send(requests.Action.LOOK_AFRESH)

    def _given_corners(self, body: dict[str, Any]) -> Corners:
        if (picture := self._table.snapshot.picture) is None:
            raise BadInput("There is no picture to put corners on. Check the camera.")
        size = picture.shape[1], picture.shape[0]
        counts = field(body, "columns", int), field(body, "rows", int)
        try:
            pixels = [(float(x), float(y)) for x, y in field(body, "pixels", list)]
            if len(pixels) != 4 or not all(abs(n) < 1e6 for pixel in pixels for n in pixel):
                raise ValueError("a board has four corners in the picture")
            return Corners.in_any_order(size, pixels, *counts)
        except (ValueError, TypeError, OverflowError) as error:
            raise BadInput(f"Those corners will not do: {error}. Drag them again.") from error

    def _lesson(self, body: dict[str, Any]) -> None:
        wish = field(body, "do", str)
        if wish == "forget":
            lesson.forget_lesson()
            self._controls.send(requests.Action.LOOK_AFRESH)
        elif wish in LESSON_ORDERS:
            self._controls.send(LESSON_ORDERS[wish])
        else:
            raise BadInput(f"A lesson can {', '.join(LESSON_ORDERS)} or forget. Reload the page.")

    def _settings(self, body: dict[str, Any]) -> None:
        choices = self._choices()
        for name, value in body.items():
            is_number = name in NUMBERS and type(value) in (int, float)
            if not is_number and value not in choices.get(name, ()):
                raise BadInput("The page cannot set that. Edit the settings file instead.")
        saved = save_settings(body)
        self._controls.retune({name: getattr(saved, name) for name in body})
        self._controls.send(Repeat())  # So that the change is heard and seen.

    def _choices(self) -> dict[str, list[Any]]:
        """Only devices: a speaker or display that writes to a file is for the owner to name."""
        from gemji.displays.luma_panels import DRIVERS
        from gemji.speech.outputs import all_outputs

        now = self._controls.settings()
        speakers = ["auto", "none", *(output.label for output in all_outputs()), now.speaker]
        return {
            "speech": list(Speech),
            "speaker": list(dict.fromkeys(speakers)),
            "display": list(dict.fromkeys(["none", *DRIVERS, "framebuffer", now.display])),
            "display_turn": [0, 90, 180, 270],
        }


def _posted(act: Callable[[dict[str, Any]], None]) -> Callable[[Request], Any]:
    async def answer(request: Request) -> Response:
        await run_in_threadpool(act, await body_of(request))
        return JSONResponse({})

    return answer


def _saved_corners() -> Any:
    try:
        return plain(calibration.load_corners())
    except BadInput:
        return None  # New ones replace them.


def _invitation_shape(invitation: Invitation | None) -> Json | None:
    if invitation is None:
        return None
    import segno

    square = segno.make_qr(invitation.link).svg_data_uri(light="#fff")
    return {"address": invitation.address, "code": invitation.spaced_code, "square": square}
