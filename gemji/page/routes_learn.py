"""The page's requests for the games that there are, their rules, and things to print."""

from functools import cache

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gemji.page.downloads import ONE_AT_A_TIME, attachment
from gemji.page.to_json import Json, view_json
from gemji.wording.games import WORDINGS
from gemji.wording.rulebook import Rulebook, Section
from referee.games import GAMES
from referee.opponent import Level, adviser_for
from referee.rules import Game


def routes() -> list[Route]:
    return [Route("/rules", _games), Route("/rules/{game}", _rules), Route("/kits/{name}", _kit)]


def _games(request: Request) -> Response:
    return JSONResponse([_game_json(game) for game in GAMES.values()])


def _rules(request: Request) -> Response:
    from gemji import kits  # Late, as its libraries take 6 MB.

    if (game := request.path_params["game"]) not in GAMES:
        raise HTTPException(404, "There is no such game.")
    book = _rulebook(game)
    return JSONResponse(
        {
            "title": book.title,
            "summary": book.summary,
            "credit": book.credit,
            "sections": [_section_json(section) for section in book.sections],
            "kits": [{"label": label, "name": name} for label, name in kits.kits_for(game)],
        }
    )


def _kit(request: Request) -> Response:
    from gemji import kits

    name, paper = request.path_params["name"], request.query_params.get("paper", "a4")
    if name not in kits.KITS or paper not in kits.PAPERS:
        raise HTTPException(404, "There is no such thing to print.")
    with ONE_AT_A_TIME:
        return attachment(kits.make_pdf(name, paper), f"gemji-{name}.pdf", "application/pdf")


@cache
def _rulebook(game: str) -> Rulebook:
    return WORDINGS[game].rulebook()


def _game_json(game: Game) -> Json:
    return {
        "name": game.name,
        "title": game.title,
        "summary": _rulebook(game.name).summary,
        "players": list(game.players),
        "rules": dict(game.house_rules),
        "levels": list(Level) if adviser_for(game.name).can_play else [],
    }


def _section_json(section: Section) -> Json:
    return {
        "heading": section.heading,
        "paragraphs": section.paragraphs,
        "leads": section.leads,
        "examples": [
            {"caption": each.caption, "legal": each.legal, "view": view_json(each.view)}
            for each in section.examples
        ],
    }
