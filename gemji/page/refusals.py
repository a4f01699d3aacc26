"""Why a request was not carried out, in words for a phone."""

import os
import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from gemji.config import paths
from gemji.errors import BadInput, cause_of, one_line
from referee.rules import RefereeError

EXPECTED_ERRORS = (HTTPException, BadInput, RefereeError, OSError)


def refusal(status: int, why: str) -> Response:
    return JSONResponse({"error": why}, status)


def explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, OSError):
        return refusal(500, f"The referee's disk failed: {cause_of(error)}.")
    return refusal(400, plain_words(str(error)))


def plain_words(message: str) -> str:
    """A message that was written for a terminal, without its folders and backticks."""
    for folder in (paths.games_folder(), paths.data_folder(), paths.settings_file().parent):
        message = message.replace(f"{folder}{os.sep}", "")
    words = one_line(re.sub(r"`([^`]*)`", r"“\1”", message)).replace("`", "")
    if words and not re.match(r"\S+\.\w", words):  # A file's name keeps its case.
        words = words[0].upper() + words[1:]
    return words if words.endswith((".", "?", "!")) or not words else f"{words}."
