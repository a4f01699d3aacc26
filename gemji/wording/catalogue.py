"""Every line in this folder, found by itself so that each phrase can be recorded ahead."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping

import gemji.wording
from gemji.wording.lines import Line, Wording


def all_lines() -> Iterator[Line]:
    """Those that a module holds at its top level: alone, or in a tuple, mapping or `Wording`."""
    for found in pkgutil.walk_packages(gemji.wording.__path__, "gemji.wording."):
        for name, value in vars(importlib.import_module(found.name)).items():
            if not name.startswith("__"):
                yield from _lines_in(value)


def all_phrases() -> list[str]:
    return sorted({phrase for line in all_lines() for phrase in line.every_phrase()})


def _lines_in(value: object) -> Iterator[Line]:
    if isinstance(value, Line):
        yield value
    elif isinstance(value, Wording):
        yield from value.lines()
    elif isinstance(value, Mapping | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _lines_in(each)
