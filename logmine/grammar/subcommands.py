"""Tell a program's subcommand path from its arguments, by the command line alone."""

import re
from collections.abc import Sequence

from msgspec import Struct

from logmine.grammar.vocabulary import is_usual_switch, words_in

_MAX_DEPTH = 3
# Lower-case words, joined by `-`, `_` or `:`. A digit is allowed only as in `s3`, `ec2` or `e2e`,
# which keeps out `eng-12` and `a1b2c3`.
_NAME = re.compile(r"[a-z]++(?:\d{1,2}[a-z]*+)?(?:[-_:][a-z]++(?:\d[a-z]*+)?)*+")


class Layout(Struct, frozen=True, forbid_unknown_fields=True):
    """What is known of one program's subcommands. Without `groups`, its paths are inferred."""

    value_flags: tuple[str, ...] = ()  # those before the subcommand that take the next word
    groups: tuple[str, ...] | None = None  # the subcommands that have subcommands of their own


def subcommand_of(argv: Sequence[str], layout: Layout | None = None) -> str:
    words = _leading_words(argv, layout or Layout())
    if len(words) < 2:
        return "".join(words)
    if layout and layout.groups is not None:
        depth = 1
        while depth < len(words) and (
            " ".join(words[:depth]) in layout.groups
            or (depth == 1 and "*" in layout.groups and f"!{words[0]}" not in layout.groups)
        ):
            depth += 1
        return " ".join(words[:depth])
    for depth, word in enumerate(words, 1):
        # `get-object` is a verb, where `fix-the-login-page` is the name of a branch.
        if _ends_a_path(word.partition("-")[0]) and (depth == 1 or word.count("-") < 2):
            return " ".join(words[:depth])
    is_action = words[0] in words_in("groups") and words[1] in words_in("also_groups")
    return " ".join(words[:2]) if is_action else words[0]


def _ends_a_path(word: str) -> bool:
    """A verb ends the path, because the words after it are what it acts on."""
    verbs = words_in("reading_verbs", "writing_verbs", "other_verbs")
    return word in verbs and word not in words_in("also_groups")


def _leading_words(argv: Sequence[str], layout: Layout) -> list[str]:
    """The words that could be the path: those that look like names, up to the first argument."""
    words: list[str] = []
    flag = ""
    for word in argv[1:]:
        if word.startswith(("-", "+")):
            if words or word == "--":
                break
            flag = word
        elif flag and _is_value(word, flag, layout):
            flag = ""
        elif len(words) < _MAX_DEPTH and len(word) <= 40 and _NAME.fullmatch(word):
            words.append(word)
            flag = ""
        else:
            break
    return words


def _is_value(word: str, flag: str, layout: Layout) -> bool:
    if flag in layout.value_flags or layout.groups is not None:
        return flag in layout.value_flags
    if "=" in flag or flag.startswith("--no-") or flag in words_in("global_switches"):
        return False
    return not (_ends_a_path(word) or (is_usual_switch(flag) and word in words_in("groups")))
