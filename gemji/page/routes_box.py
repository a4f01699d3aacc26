"""The page's requests about the box itself: its checks, its Wi-Fi and its power."""

from dataclasses import asdict

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gemji.box import power, wifi
from gemji.controls.requests import Action
from gemji.errors import BadInput
from gemji.page.downloads import ONE_AT_A_TIME
from gemji.page.refusals import plain_words
from gemji.page.request_body import field_of, posted
from gemji.page.shared_state import Controls, SharedState
from gemji.page.to_json import Json


class BoxRoutes:
    def __init__(self, table: SharedState, controls: Controls) -> None:
        self._table, self._controls = table, controls

    def routes(self) -> list[Route]:
        return [
            posted("/box/doctor", self._doctor),
            posted("/box/power", self._power),
            Route("/box/wifi", _wifi_status),
            posted("/box/wifi", _join),
            posted("/box/wifi/scan", lambda _: wifi.scan()),
        ]

    def _doctor(self, _: Json) -> list[Json]:
        from gemji.setup import doctor

        snapshot = self._table.snapshot
        with ONE_AT_A_TIME:
            findings = doctor.examine_in_use(
                self._controls.settings(), snapshot.picture, snapshot.device_faults
            )
        return [
            {"part": part, "health": health, "words": plain_words(words)}
            for part, (health, words) in findings.items()
        ]

    def _power(self, body: Json) -> None:
        wish = field_of(body, "do", str)
        if not power.is_box():
            raise BadInput("Only the installed box can be switched off from the page.")
        if wish == "shut-down":
            self._controls.send(Action.SHUT_DOWN)  # The loop says goodbye first.
        elif wish == "restart":
            power.restart()
        else:
            raise BadInput("The box can shut down or restart. Reload the page.")


def _wifi_status(request: Request) -> Response:
    if (status := wifi.status()) is None:
        raise HTTPException(404, "Nothing looks after the Wi-Fi here.")
    return JSONResponse({name: each for name, each in asdict(status).items() if name != "password"})


def _join(body: Json) -> None:
    wifi.join(field_of(body, "name", str), field_of(body, "password", str))
