"""Hold a complaint about a parameter against what the call sent."""

from __future__ import annotations

from logmine.classify.causes.tokens import captured_token
from logmine.classify.rules.hits import Hit
from logmine.classify.tools.sent import Path, Sent, path_in
from logmine.grammar.mentions import mentions
from logmine.records.verdict import Misuse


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
    checked = path_in(hit.captures.get("value", ""))  # the object that lacks the parameter
    names = named_path(hit)[:1] + checked[:1] * (hit.rule.kind == Misuse.MISSING_ARGUMENT)
    return any(map(sent.has_name, names))


def named_path(hit: Hit) -> Path:
    """`word` is the object that holds the parameter, where a message names the two apart."""
    names = [hit.captures.get(name, "") for name in ("word", "token")]
    path = path_in(" ".join(names))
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
