"""Typer checks options with Pydantic, whose 9 MB a referee would hold for as long as it runs."""

import os
from pathlib import Path
from typing import Any, get_type_hints

from typer.core import TyperCommand


class PlainOptions(TyperCommand):
    """Takes options that are plainly right itself, and leaves help and all doubt to Typer."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given, extra, _ = self.make_parser(ctx).parse_args(list(args))
        kinds = get_type_hints(self.callback)
        if extra or given.keys() - kinds.keys():
            return super().parse_args(ctx, args)
        try:
            ctx.params = {
                option.name: _value(option, kinds[option.name], given[option.name])
                for option in self.params
                if option.name and given.get(option.name) is not None
            }
        except ValueError:
            return super().parse_args(ctx, args)
        return []


def _value(option: Any, kind: object, given: Any) -> object:
    """Raises ValueError unless it is plainly right."""
    if kind in (bool, str, str | None, list[str] | None):
        return given
    if kind == Path | None and (os.access(given, os.R_OK) or not os.access(given, os.F_OK)):
        return Path(given)
    if kind in (int, int | None) and given.isascii() and given.isdecimal():
        number = int(given)
        if (option.min or 0) <= number and (option.max is None or number <= option.max):
            return number
    raise ValueError(given)
