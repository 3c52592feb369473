"""Describing the Python names and the commands as plain data, and comparing two descriptions."""

import dataclasses
import enum
import inspect
from random import Random
from typing import get_args, get_type_hints

import click

from battleship import client, core
from battleship.cli import main

_MODULES = {
    "battleship.core": core,
    "battleship.client": client,
    "battleship.client.messages": client.messages,
    "battleship.client.tournaments": client.tournaments,
}
_BY_POSITION = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
_PLAIN = (bool, int, float, str, tuple, type(None))


def python_names():
    """{dotted name: its facts}, for all that is in an `__all__` and for each public member."""
    found, samples = {}, _samples()
    public = {}
    for module_name, module in _MODULES.items():
        public |= {f"{module_name}.{name}": getattr(module, name) for name in module.__all__}
    classes = {name: thing for name, thing in public.items() if inspect.isclass(thing)}
    for name, thing in public.items():
        found[name] = describe(thing)
        if name in classes:
            bases = [other for other in classes if issubclass(thing, classes[other])]
            builtin = [base.__name__ for base in thing.__mro__ if base.__module__ == "builtins"]
            found[name]["is_a"] = [base for base in bases + builtin if base not in (name, "object")]
            found |= _members(name, thing, samples.pop(name, None))
    for name, sample in samples.items():
        found |= _members(name, type(sample), sample)
    for name, cls in _returned().items():
        found |= _members(name, cls, None)
    return found


def _returned():
    """Classes that are not exported, but whose objects the client hands out."""

    def result(method):
        return get_type_hints(method)["return"]

    def part(cls, field):
        return get_args(get_type_hints(cls)[field])[0]

    review, profile = result(client.Client.review), result(client.Client.profile)
    return {
        "battleship.client.Client.hint()": result(client.Client.hint),
        "battleship.client.Client.review()": review,
        "battleship.client.Client.review().players[0]": part(review, "players"),
        "battleship.client.Client.review().shots[0]": part(review, "shots"),
        "battleship.client.Client.profile()": profile,
        "battleship.client.Client.profile().habits": part(profile, "habits"),
    }


def _samples():
    """Objects whose attributes their class does not show, or whose class is not exported."""
    rules = core.Rules()
    game = core.Game(rules)
    game.place(0, core.Board.random(rules, Random(0)))
    try:
        core.Board.parse("0" * 100, rules)
    except core.BadBoard as error:
        bad_board = error
    return {
        "battleship.core.BadBoard": bad_board,
        "battleship.core.Game": game,
        "battleship.core.View": game.view(0),
        "battleship.core.View.sides[0]": game.view(0).sides[0],
        "battleship.core.Rules.fleet[0]": rules.fleet[0],
        "battleship.client.Client": client.Client("localhost"),
        "battleship.client.GameState": client.GameState("GAME01", ("a", "b"), rules, "a"),
        "battleship.client.Refused": client.Refused("no-game", "text"),
    }


def _members(prefix, cls, sample):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("battleship")]
    names = {name for base in ours for name in vars(base)}
    names |= {*getattr(sample, "__dict__", ()), *_fields(cls), *getattr(cls, "__members__", ())}
    protocols = {"__aenter__", "__aiter__", "__enter__", "__iter__", "__len__", "__getitem__"}
    members = {}
    for name in sorted(names):
        if name in protocols:
            members[f"{prefix}.{name}"] = {}
        elif not name.startswith(("_", "model_")):
            member = getattr(cls, name, None)
            facts = describe(member) if inspect.isroutine(member) and callable(member) else {}
            facts.setdefault("kind", "attribute")
            if isinstance(member, str):  # an error's code, a line's kind, an enum's value
                facts["value"] = str(member)
            members[f"{prefix}.{name}"] = facts
    return members


def _fields(cls):
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return list(getattr(cls, "_fields", None) or getattr(cls, "model_fields", ()))


def describe(thing):
    if inspect.isclass(thing):
        facts = {"kind": "class", "fields": _fields(thing)}
        plain_error = issubclass(thing, Exception) and not inspect.isfunction(thing.__init__)
        if plain_error or issubclass(thing, enum.Enum):
            return facts
    elif inspect.isroutine(thing):
        facts = {"kind": "async function" if inspect.iscoroutinefunction(thing) else "function"}
    else:
        return {}
    parameters = inspect.signature(thing).parameters.values()
    return facts | {"parameters": [_parameter(p) for p in parameters if p.name != "self"]}


def _parameter(parameter):
    starred = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    facts = {
        "name": parameter.kind.name if starred else parameter.name,
        "by_position": parameter.kind.name in _BY_POSITION,
        "by_name": parameter.kind.name in ("POSITIONAL_OR_KEYWORD", "KEYWORD_ONLY"),
        "required": parameter.default is parameter.empty and not starred,
    }
    if isinstance(parameter.default, _PLAIN):
        facts["default"] = repr(parameter.default)
    return facts


def commands(command=main, name="battleship"):
    """{command line: its facts}, with flags and arguments described like a function's."""
    context = click.Context(command, **command.context_settings)
    parameters = []
    for parameter in command.get_params(context):
        is_argument = isinstance(parameter, click.Argument)
        facts = {"by_position": is_argument, "required": parameter.required}
        facts["values"] = 0 if getattr(parameter, "is_flag", False) else parameter.nargs
        if type(parameter.default) in (int, float, str):
            facts["default"] = repr(parameter.default)
        position = f"argument {sum(other['by_position'] for other in parameters) + 1}"
        names = [position] if is_argument else parameter.opts + parameter.secondary_opts
        parameters += [{"name": flag} | facts for flag in sorted(names)]
    found = {name: {"parameters": parameters}}
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            found |= commands(command.get_command(context, child), f"{name} {child}")
    return found


def breaks(released, today):
    """What was removed or changed, in words. Additions that no old caller notices are allowed."""
    for name, facts in released.items():
        if name not in today:
            yield f"{name} is gone"
            continue
        for key, old in facts.items():
            new = today[name].get(key)
            if key == "parameters" and new is not None:
                yield from (f"{name}: {cause}" for cause in _parameter_breaks(old, new))
            elif not _is_kept(key, old, new):
                yield f"{name}: {key} was {old}, and is {new}"


def _is_kept(key, old, new):
    if key == "fields":
        return (new or [])[: len(old)] == old
    if key in ("is_a", "labels"):
        return set(old) <= set(new or ())
    if key in ("by_position", "by_name"):
        return new or not old
    return old or not new if key == "required" else old == new


def _parameter_breaks(released, today):
    old, new = ({facts["name"]: facts for facts in side} for side in (released, today))
    yield from breaks(old, new)
    was, now = ([name for name in side if side[name]["by_position"]] for side in (old, new))
    # A new positional parameter would also take the first value that was meant for *args.
    if (now if "VAR_POSITIONAL" in old else now[: len(was)]) != was:
        yield f"the order was {was}, and is {now}"
    yield from (f"{name} is new and required" for name in new.keys() - old if new[name]["required"])
