"""The page's requests about corners, the lesson, the settings and damaged files."""

from collections.abc import Callable
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from calibration.corners import Corners
from gemji.box import power, wifi
from gemji.config import calibration, damage, lesson
from gemji.config.settings import Settings, save_settings
from gemji.controls.requests import Action
from gemji.errors import BadInput
from gemji.page.refusals import plain_words
from gemji.page.request_body import field_of, posted
from gemji.page.settings_form import Field, form
from gemji.page.shared_state import Controls, SharedState
from gemji.page.to_json import Json, plain
from gemji.wording.announcements import Invitation
from gemji.wording.obstacles import damage_in_words

LESSON_REQUESTS = {"start": Action.TEACH, "take": Action.TAKE, "stop": Action.STOP_TEACHING}
FARTHEST_PIXEL = 1e6


class SetUpRoutes:
    def __init__(
        self, table: SharedState, controls: Controls, invite: Callable[[], Invitation | None]
    ) -> None:
        self._table, self._controls, self._invite = table, controls, invite

    def routes(self) -> list[Route]:
        return [
            Route("/set-up", self._overview),
            posted("/set-up/corners", self._corners),
            posted("/set-up/lesson", self._lesson),
            posted("/set-up/settings", self._settings),
            posted("/set-up/reset", self._reset),
        ]

    def _overview(self, request: Request) -> Response:
        settings, snapshot = self._controls.settings(), self._table.snapshot
        groups = form(settings)
        fields = [field for group in groups.values() for field in group]
        faults = snapshot.device_faults.items()
        overview = {
            "settings": {field.name: getattr(settings, field.name) for field in fields},
            "choices": {field.name: list(field.options) for field in fields if field.options},
            "groups": [
                {"title": title, "fields": [field.as_json() for field in group]}
                for title, group in groups.items()
            ],
            "device_faults": {device: plain_words(words) for device, words in faults},
            "damaged": [
                {"kind": each.kind, "words": damage_in_words(each.kind).sentence}
                for each in snapshot.damaged
            ],
            "corners": plain(damage.unless_damaged(calibration.load_corners)),
            "lesson_in_use": damage.unless_damaged(lesson.load_lesson) is not None,
            "invitation": invitation_json(self._invite()),
            "is_box": power.is_box(),
            "has_wifi": wifi.status() is not None,
        }
        return JSONResponse(overview)

    def _corners(self, body: Json) -> None:
        if body.get("forget"):
            calibration.forget("corners")
        else:
            calibration.save_corners(self._given_corners(body))
        self._controls.carry_out(Action.LOOK_AFRESH)

    def _given_corners(self, body: Json) -> Corners:
        if (picture := self._table.snapshot.picture) is None:
            raise BadInput("There is no picture to put corners on. Check the camera.")
        size = picture.shape[1], picture.shape[0]
        counts = field_of(body, "columns", int), field_of(body, "rows", int)
        try:
            pixels = [(float(x), float(y)) for x, y in field_of(body, "pixels", list)]
            if len(pixels) != 4 or not all(abs(n) < FARTHEST_PIXEL for xy in pixels for n in xy):
                raise ValueError("a board has four corners in the picture")
            return Corners.in_any_order(size, pixels, *counts)
        except (ValueError, TypeError, OverflowError) as error:
            raise BadInput(f"Those corners will not do: {error}. Drag them again.") from error

    def _lesson(self, body: Json) -> None:
        wish = field_of(body, "do", str)
        if wish == "forget":
            lesson.forget_lesson()
            self._controls.carry_out(Action.LOOK_AFRESH)
        elif wish in LESSON_REQUESTS:
            self._controls.carry_out(LESSON_REQUESTS[wish])
        else:
            raise BadInput(f"A lesson can {', '.join(LESSON_REQUESTS)} or forget. Reload the page.")

    def _settings(self, body: Json) -> Json:
        before = self._controls.settings()
        fields = {field.name: field for group in form(before).values() for field in group}
        for name, value in body.items():
            fields.get(name, Field(name, name, options={})).check(value)
        _check_pins(before, replace(before, **body))
        if damage.find_damage(["settings"]):
            raise BadInput("The settings file is damaged. Reset it under Set-up first.")
        saved = save_settings(body)
        if fault := self._controls.retune({name: getattr(saved, name) for name in body}):
            return {"trouble": plain_words(fault)}
        if any(fields[name].needs_restart for name in body):
            return {"note": "Saved, for when the referee next starts."}
        return {}

    def _reset(self, body: Json) -> None:
        damage.reset(field_of(body, "kind", str))
        self._controls.carry_out(Action.LOOK_AFRESH)


def _check_pins(before: Settings, after: Settings) -> None:
    pins = list(after.pins.values())
    for name, pin in after.pins.items():
        if pin and pin != before.pins[name] and pins.count(pin) > 1:
            raise BadInput(f"Another button is on GPIO {pin}. Change that one first.")


def invitation_json(invitation: Invitation | None) -> Json | None:
    if invitation is None:
        return None
    import segno  # Late, as only a television or the set-up page shows the code.

    square = segno.make_qr(invitation.link).svg_data_uri(light="#fff")
    return {"address": invitation.address, "code": invitation.spaced_code, "square": square}
