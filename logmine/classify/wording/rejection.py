"""The kind and token of an interface error, from the typed words that its message repeats."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logmine.classify.wording.arguments import Arguments, Part
from logmine.classify.wording.misuse import support_for_misuse
from logmine.grammar.mentions import flags_in, mentions, quoted_words
from logmine.records.verdict import Misuse

# What an error of each kind can reject, the likeliest first.
_REJECTABLE: dict[str, tuple[Part, ...]] = {
    Misuse.UNKNOWN_SUBCOMMAND: (Part.SUBCOMMAND, Part.WORD),
    Misuse.UNKNOWN_FLAG: (Part.FLAG, Part.FLAG_NAME),
    Misuse.CONFLICTING_FLAGS: (Part.FLAG, Part.FLAG_NAME),
    Misuse.INVALID_VALUE: (Part.VALUE, Part.WORD, Part.FLAG, Part.FLAG_NAME, Part.PATH),
    Misuse.UNEXPECTED_ARGUMENT: (Part.WORD, Part.PATH, Part.VALUE),
}
_NAMING = (Part.PROGRAM, Part.SUBCOMMAND, Part.FLAG, Part.FLAG_NAME)
_JOINT = re.compile(r"[=,:]")
_ASIDES = re.compile(
    r"(?i)^\w++: |[.;,(] ?(?:did you|please|try|use|run|see)\b.*|(?-i:\b(?:Run|Try|See) .*)"
)


def rejection(scores: dict[str, int], lines: list[str], typed: Arguments) -> tuple[str, str | None]:
    """The kind and token. `scores` has one for each kind, and the first line counts most."""
    kind = max(
        (kind for kind in scores if _is_possible(kind, lines, typed)), key=scores.__getitem__
    )
    if kind == Misuse.MISSING_ARGUMENT:
        wanted = {flag for flag in flags_in(lines[0]) if flag.lstrip("-") not in ("h", "help")}
        return kind, wanted.pop() if len(wanted) == 1 else None
    complaints = [_complaint(line, typed) for line in lines]
    for line in complaints if kind == Misuse.INVALID_VALUE else complaints[:1]:
        if token := next(_repeated(kind, line, typed), None):
            return kind, token
    value = kind in _REJECTABLE and _quoted_value(complaints[0], typed)
    return (Misuse.INVALID_VALUE, value) if value else (kind, None)


def _is_possible(kind: str, lines: list[str], typed: Arguments) -> bool:
    if kind == Misuse.NEEDS_TERMINAL:
        return any(support_for_misuse(line, kind, typed) for line in lines)
    if kind == Misuse.UNKNOWN_SUBCOMMAND:  # `Invalid version: huge` has understood `version`
        path = typed.playing(Part.SUBCOMMAND)
        if any(f" {name}: {word}" in lines[0] for name in path for word in typed.parts):
            return False
        names = path + typed.playing(Part.WORD)
        return "command" in lines[0].lower() or any(mentions(lines[0], name) for name in names)
    return kind not in _REJECTABLE or any(map(typed.playing, _REJECTABLE[kind]))


def _complaint(line: str, typed: Arguments) -> str:
    """The line without its signature, its advice and the name of the command."""
    name = " ".join(typed.playing(Part.PROGRAM) + typed.playing(Part.SUBCOMMAND))
    return _ASIDES.sub("", line).replace(f"{name} ", "")


def _repeated(kind: str, line: str, typed: Arguments) -> Iterator[str | None]:
    for part in _REJECTABLE.get(kind, ()):
        words = typed.playing(part)
        for word in words[::-1] if part is Part.SUBCOMMAND else words:
            if part is Part.FLAG_NAME and mentions(line.lower(), word):
                word = f"--{word}" if f"--{word}" in typed.parts else f"-{word}"
            elif not mentions(line, word) and not (word.isdigit() and word in line.split()):
                continue
            is_about_its_value = kind == Misuse.INVALID_VALUE and word.startswith("-")
            yield typed.values.get(word) if is_about_its_value else word


def _quoted_value(line: str, typed: Arguments) -> str | None:
    """A quoted part of an argument, such as `fast` of `--set mode=fast`."""
    pieces = {piece for word in typed.parts for piece in (word, *_JOINT.split(word))}
    quoted = (word for word in quoted_words(line) if word in pieces)
    return next((word for word in quoted if typed.parts.get(word) not in _NAMING), None)
