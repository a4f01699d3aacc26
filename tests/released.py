"""What a release offers. Run as a script in a release's checkout, it prints that as JSON."""

import dataclasses
import importlib
import inspect
import json

import typer

WHOLE_MODULES = ("referee.pieces", "referee.commands", "referee.verdicts")
NAMES = {
    "calibration.grid": ("Grid",),
    "calibration.lens": ("Lens",),
    "gemji.cli": ("main",),
    "referee.events": ("to_event",),
    "referee.following": ("Choices", "Follower"),
    "referee.judging": ("judge_record",),
    "referee.placement": ("Placement",),
    "referee.records": ("Record", "parse_record"),
    "referee.rules": ("Deed", "Foul", "News", "RefereeError", "Setup", "SetupError"),
    "referee.view": ("Fact", "Result", "Square", "View"),
    "vision.frames": ("Frame",),
    "vision.lesson": ("Lesson",),
    "vision.still": ("Still", "read_picture"),
    "vision.watcher": ("Watcher",),
}


def parameters(function):
    """Those that may be left out end in `?`."""
    each = inspect.signature(function).parameters.values()
    return [p.name + "?" * (p.default is not p.empty) for p in each]


def is_method(value):
    """Under a decorator such as `cache`, too."""
    return callable(value) and inspect.isfunction(inspect.unwrap(value))


def described(thing):
    """The parameters of a function; or those of a class, under "", and of each of its members."""
    if not inspect.isclass(thing):
        return {"": parameters(thing)} if inspect.isfunction(thing) else {}
    members = {name: [] for name in vars(thing) if not name.startswith("_")}
    if dataclasses.is_dataclass(thing):
        members |= {field.name: [] for field in dataclasses.fields(thing)}
    functions = {name: value for name, value in vars(thing).items() if is_method(value)}
    members |= {name: parameters(value) for name, value in functions.items() if name in members}
    return members | ({"": parameters(functions["__init__"])} if "__init__" in functions else {})


def options(command, path=()):
    """Of each command, by the words that run it."""
    if hasattr(command, "commands"):
        inner = (options(each, (*path, name)) for name, each in command.commands.items())
        return {words: found for each in inner for words, found in each.items()}
    flags = (flag for each in command.params for flag in each.opts if flag.startswith("--"))
    return {" ".join(path): sorted(flags)}


def python_names():
    modules = {name: importlib.import_module(name) for name in (*WHOLE_MODULES, *NAMES)}
    for name, module in modules.items():
        own = (n for n, value in vars(module).items() if getattr(value, "__module__", "") == name)
        for member in NAMES.get(name) or (n for n in own if not n.startswith("_")):
            yield f"{name}.{member}", described(getattr(module, member))


if __name__ == "__main__":
    from gemji.cli import app

    offered = {"commands": options(typer.main.get_command(app)), "python": dict(python_names())}
    print(
        "{"
        + ",\n".join(
            f'"{part}": {{\n'
            + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in found.items())
            + "\n}"
            for part, found in offered.items()
        )
        + "}"
    )
