"""Keep the names of the users whose logs these are off a page that may be shared."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

USER = "<user>"

# Accounts are called so, and so is much else: `/dev/null`, `node --version`, `max retries`.
_WORDS = """
    admin administrator agent alpine analyst android api app apple apps arch art base bill bot box
    build builder centos chase claude cloud code coder codespace codex copilot core cursor data
    debian default demo deploy dev developer devops docker drew error example fedora gemini git
    github gitlab grace grant guest hello home host java job kali lab linux local mac main manager
    mark master max media min mint mysql name nix nixos node office opencode operator ops owner page
    pat personal postgres prod project projects public python ray redis rich ruby runner rust sam
    sandbox server service shared shell skip staff student sys system team temp test tester tmp tool
    ubuntu unknown user users vagrant vscode web will windows work worker workspace www
"""
_SHORTEST_NAME = 3
# Where a word can only be a user's name, as the text before it and the text after it.
_END = r"(?![^\W_]|\.\w)"
_PLACES = (
    (r"(?<![\w./@-])(?!git@)", r"@(?!(?:latest|next|lts|beta|canary|sha256)\b)[a-z]"),
    (r"[\\/-](?:home\d*|users)[\\/-]{1,4}|pytest-of-|(?<!\S)~", _END),
    (r":users", ""),  # a Windows path whose backslashes a shell ate
    (r"(?<!\S)[-dl][-rwxst]{9}[@+.]? +\d+ +(?:<user> +)?", " "),  # `ls -l`: owner and group
    (r"""\b(?:user(?:name)?|logname|role)(?:=["']?| ["'])|\b[ug]id=\d+\(""", _END),
)
_ANYWHERE = (r"(?<![^\W_])|\\[nt]|%2F|users|home", r"s-|(?-i:[A-Z][a-z])|[\W_]|$")

# One pattern finds any of the names quickly, and the other those that must go.
_hidden: ContextVar[tuple[re.Pattern[str], ...]] = ContextVar("hidden", default=())


@contextmanager
def hiding(users: Mapping[str, bool]) -> Iterator[None]:
    """Within the block, `without_users` knows these names. True marks that of a program too."""
    names = _any_of(users)
    rare = _any_of(name for name, is_program in users.items() if not (is_program or _is_word(name)))
    places = [*((*place, names) for place in _PLACES), (*_ANYWHERE, rare)]
    placed = "|".join(f"({before})(?:{name})(?={after})" for before, after, name in places)
    token = _hidden.set((re.compile(names, re.IGNORECASE), re.compile(placed, re.IGNORECASE)))
    try:
        yield
    finally:
        _hidden.reset(token)


def without_users(text: str) -> str:
    if patterns := _hidden.get():
        names, placed = patterns
        for _ in range(2):  # an owner, and then the group behind it
            text = placed.sub(_replaced, text) if names.search(text) else text
    return text


def _is_word(name: str) -> bool:
    return len(name) < _SHORTEST_NAME or name.isdigit() or name.lower() in _WORDS.split()


def _any_of(names: Iterable[str]) -> str:
    """`ann.lee` also stands for `ann-lee` and `Ann Lee`."""
    parts = (re.findall(r"[^\W_]+", name) for name in sorted(names, key=len, reverse=True))
    return "|".join(r"[\W_]?".join(each) for each in parts if each) or "(?!)"


def _replaced(match: re.Match[str]) -> str:
    return match[match.lastindex or 0] + USER
