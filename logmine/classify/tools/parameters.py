"""Hold a complaint about a parameter against what the call sent."""

import re

from msgspec import Struct

from logmine.classify.causes.tokens import captured_token
from logmine.classify.rules.hits import Hit
from logmine.grammar.parameters import values_by_path
from logmine.grammar.words import mentions
from logmine.records.arguments import omitted
from logmine.records.call import Call
from logmine.records.verdict import Misuse

Path = tuple[str, ...]  # without the positions in lists

_NAME = re.compile(r"(?<![\w$@-])[^\W\d][\w$@-]*+|[$@][\w-]++")
_UNKNOWN = object()  # a value that the store does not have
# How validators name a type, where they do not show the value.
_TYPES: dict[str, type | tuple[type, ...]] = {
    "string": str, "number": (int, float), "boolean": bool, "array": list, "sequence": list,
    "object": dict, "map": dict, "null": type(None), "None": type(None), "[": list, "{": dict,
}  # fmt: skip


class Sent(Struct, frozen=True):
    values: dict[Path, list[object]]  # a path through a list has one for each item
    is_known: bool  # False if the store does not even have the names

    def has_name(self, name: str) -> bool:
        return any(name in path for path in self.values)

    def lacks(self, path: Path) -> bool:
        """Whether the parameter is sure to be absent."""
        if not self.is_known or path in self.values:
            return False
        parents = self.values.get(path[:-1], [])
        return len(path) == 1 or any(isinstance(parent, dict) for parent in parents)

    def without_type_names(self, path: Path) -> Path:
        """A validator may go on past a plain value, to name the types that it tried."""
        for end in range(1, len(path)):
            values = self.values.get(path[:end])
            if values and not any(map(_may_hold_names, values)):
                return path[:end]
        return path

    def holding(self, shown: str) -> list[Path]:
        """The parameters whose value a message shows so."""
        paths = self.values.items()
        return [path for path, values in paths if any(_is_shown(each, shown) for each in values)]

    def may_hold(self, name: str, shown: str) -> bool:
        values = (each for path, found in self.values.items() if name in path for each in found)
        return any(each is _UNKNOWN or omitted(each) or _is_shown(each, shown) for each in values)


def read_sent(call: Call) -> Sent:
    values = values_by_path(call.arguments)
    values |= {(name,): [_UNKNOWN] for name in call.parameters if (name,) not in values}
    return Sent(values, bool(values or call.arguments))


def _path_in(text: str) -> Path:
    """The same for `links[0].url`, `links.0.url` and `"links", 0, "url"`."""
    return tuple(_NAME.findall(text))


def _may_hold_names(value: object) -> bool:
    note = omitted(value)
    return value is _UNKNOWN or isinstance(value, dict) or bool(note and note.type != "string")


def _is_shown(value: object, shown: str) -> bool:
    """`shown` is the value as Python, JSON or Rust prints it, or the name of its type."""
    note, bare = omitted(value), shown.strip("'\"`")
    if kind := _TYPES.get(shown) or _TYPES.get(shown[:1]):
        return _TYPES[note.type] is kind if note else isinstance(value, kind)
    if note:
        return note.type == "string" and note.size == len(bare)
    if isinstance(value, str):
        start, cut, end = bare.replace('\\"', '"').partition("...")
        return value == start if not cut else value.startswith(start) and value.endswith(end)
    return isinstance(value, int | float) and str(value).lower() == bare.lower()


def kind_and_parameter(hit: Hit, sent: Sent) -> tuple[str, str | None]:
    kind, path = hit.rule.kind, named_path(hit)
    if kind == Misuse.UNKNOWN_SUBCOMMAND:
        if hit.rule.programs:
            return kind, captured_token(hit)
        kind = Misuse.INVALID_VALUE  # a server's "unknown action" is about a parameter's value
    if kind == Misuse.INVALID_VALUE and not (path and hit.rule.programs):
        path = _meant(hit, sent)
    path = sent.without_type_names(path)
    if kind == Misuse.INVALID_VALUE and path and sent.lacks(path):
        kind = Misuse.MISSING_ARGUMENT  # Zod words a missing enum as a wrong one
    return kind, ".".join(path) or None


def fits_the_call(hit: Hit, sent: Sent) -> bool:
    """For a rule written for command lines: whether the complaint is about a parameter."""
    _, token = kind_and_parameter(hit, sent)
    if hit.rule.kind == Misuse.MISSING_ARGUMENT:
        name = hit.captures.get("token", "")
        return not (name.startswith("-") or name.isupper())  # a flag, or an environment variable
    if not (hit.rule.loose or hit.captures) or not sent.is_known:
        return True
    return sent.has_name((token or "").rpartition(".")[2])


def is_refuted(hit: Hit, sent: Sent) -> bool:
    """Whether the call shows that something other than its arguments failed the check."""
    path = named_path(hit)
    if not path or not sent.is_known:
        return False
    if hit.rule.kind == Misuse.MISSING_ARGUMENT:
        return not sent.has_name(path[0]) if path[1:] else path in sent.values
    shown = hit.captures.get("value")
    return not (sent.may_hold(path[0], shown) if shown else sent.has_name(path[0]))


def is_confirmed(hit: Hit, sent: Sent) -> bool:
    """Whether the complaint names something that the call sent."""
    checked = _path_in(hit.captures.get("value", ""))  # the object that lacks the parameter
    names = named_path(hit)[:1] + checked[:1] * (hit.rule.kind == Misuse.MISSING_ARGUMENT)
    return any(map(sent.has_name, names))


def named_path(hit: Hit) -> Path:
    """`word` is the object that holds the parameter, where a message names the two apart."""
    names = [hit.captures.get(name, "") for name in ("word", "token")]
    path = _path_in(" ".join(names))
    if "/properties/" in "".join(names):  # a place in a JSON schema
        return tuple(name for name in path if name not in ("properties", "items"))
    return path


def _meant(hit: Hit, sent: Sent) -> Path:
    """The one parameter whose value the message shows, or else the one that it names."""
    shown = hit.captures.get("value") or hit.captures.get("token")
    holding = sent.holding(shown) if shown else []
    if len(holding) == 1 or "value" in hit.captures:
        return holding[0] if len(holding) == 1 else ()
    line = hit.line.lower()
    named = [path for path in sent.values if mentions(line, path[-1].lower())]
    return named[0] if len(named) == 1 else ()
