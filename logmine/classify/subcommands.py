"""Tell a program's subcommand path from its arguments, by the command line alone."""

from __future__ import annotations

import re

from logmine.classify.schema import Program
from logmine.shell.wrappers import Argv

MAX_DEPTH = 3

# Lower-case words, joined by `-`, `_` or `:`. A digit is allowed only as in `s3`, `ec2` or `e2e`,
# which keeps out `eng-12` and `a1b2c3`.
_NAME = re.compile(r"[a-z]++(?:\d{1,2}[a-z]*+)?(?:[-_:][a-z]++(?:\d[a-z]*+)?)*+")
# A verb ends the path: what follows it is what it acts on. Words that are as often the name of
# a group (`comment`, `label`, `tag`, `config`) do not belong here.
_VERBS = frozenset(
    """
    activate add analyze append apply approve archive assign attach build bump cancel capture cat
    check checkout clean clear clone close commit compare complete connect convert copy cp create
    deactivate del delete deploy describe destroy diff disable disconnect down download drop dump
    edit enable eval exec execute explain export fetch find fix fmt format generate get grep help
    import info init inspect install invoke kill link lint list load lock login logout logs ls
    merge modify move mv new open ping print prune publish pull purge push put query read refresh
    register reject relate reload remove rename render reopen reply reset resolve restart restore
    resume retry revert revoke rm rollback run save scan search send serve set show start status
    stop submit switch sync tail test unassign uninstall unlink unlock unset up update upgrade
    upload use validate verify view wait watch whoami write
    """.split()  # noqa: SIM905
)
# These end a path too, but only after a word that is plainly a group: `issue comment`.
_GROUP_ACTIONS = frozenset(
    """
    checks claim comment comments current done history label labels members note ready release
    report review stats summary tag token transition tree version
    """.split()  # noqa: SIM905
)
_GROUPS = frozenset(
    """
    app auth board branch card cluster config db doc env issue issues item job mr org page pipeline
    pr project repo session sprint task tasks team ticket user workflow workspace
    """.split()  # noqa: SIM905
)
_SWITCHES = frozenset(
    ("--json", "--verbose", "--debug", "--quiet", "--yes", "--dry-run", "--force", "-v", "-q", "-y")
)


def subcommand_of(argv: Argv, program: Program | None) -> str:
    words = _leading_words(argv, program)
    if len(words) < 2:
        return "".join(words)
    if program and program.groups is not None:
        depth = 1
        while depth < len(words) and (
            " ".join(words[:depth]) in program.groups
            or (depth == 1 and "*" in program.groups and f"!{words[0]}" not in program.groups)
        ):
            depth += 1
        return " ".join(words[:depth])
    for depth, word in enumerate(words, 1):
        # `get-object` is a verb, where `fix-the-login-page` is the name of a branch.
        if word.partition("-")[0] in _VERBS and (depth == 1 or word.count("-") < 2):
            return " ".join(words[:depth])
    is_action = words[0] in _GROUPS and words[1] in _GROUP_ACTIONS
    return " ".join(words[:2]) if is_action else words[0]


def path_before(token: str, argv: Argv, program: Program | None) -> str:
    """The valid part of the path, where the program rejected `token` as a subcommand."""
    before = argv[: argv.index(token, 1)] if token in argv[1:] else argv[:1]
    return subcommand_of(before, program)


def _leading_words(argv: Argv, program: Program | None) -> list[str]:
    """The words that could be the path: those that look like names, up to the first argument."""
    words: list[str] = []
    is_value = False
    for word in argv[1:]:
        if is_value and (program or word not in _VERBS) and not word.startswith("-"):
            is_value = False
        elif word.startswith(("-", "+")):
            if words or word == "--":
                break
            if program and program.groups is not None:
                is_value = word in program.value_flags
            else:
                is_value = not ("=" in word or word in _SWITCHES or word.startswith("--no-"))
        elif len(words) < MAX_DEPTH and len(word) <= 40 and _NAME.fullmatch(word):
            words.append(word)
            is_value = False
        else:
            break
    return words
