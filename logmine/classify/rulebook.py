"""Load the built-in rules, and lay a user's file over them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from logmine.classify.patterns import Sieve
from logmine.classify.rulefile import mistake, read_builtin, read_users
from logmine.classify.schema import ExitMeaning, Program, Rule, RulesFile
from logmine.classify.wording.weights import Weights, load_weights
from logmine.records.verdict import Category
from logmine.shell.wrappers import Wrapper

BUILTIN = Path(__file__).with_name("rules")


class RuleBook:
    """All that logmine knows of programs and their messages. A user's rules come first."""

    def __init__(self, builtin: Sequence[RulesFile], user: RulesFile) -> None:
        self.rules: tuple[Rule, ...] = tuple(r for file in (user, *builtin) for r in file.rule)
        self.built_in = {rule.id: rule for file in builtin for rule in file.rule}
        self.well_known = frozenset(name for file in builtin for name in file.programs)
        self.programs: dict[str, Program] = {}
        self.canonical: dict[str, str] = {}
        self.exit_codes: dict[tuple[str, int], ExitMeaning] = {}
        self.wrappers: dict[str, dict[str, Wrapper]] = {}
        self.roles: dict[str, set[str]] = {}  # `git` or `git log` -> its roles
        for file in (*builtin, user):
            self._add(file, from_user=file is user)

    def _add(self, file: RulesFile, *, from_user: bool) -> None:
        for name, program in file.programs.items():
            known = self.programs.get(name, program)
            self.programs[name] = replace(
                program,
                value_flags=program.value_flags or known.value_flags,
                groups=known.groups if program.groups is None else program.groups,
            )
            self.canonical |= dict.fromkeys(program.aliases, name)
            for code, meaning in program.exit_codes.items():
                category, _, kind = meaning.partition("/")
                kind = kind or ("invalid_value" if category == Category.INTERFACE else "exit_code")
                rule = ".".join(("exit", *name.split(), code))
                self.exit_codes[name, int(code)] = ExitMeaning(
                    Category(category), kind, rule, from_user
                )
        for command, wrapper in file.wrappers.items():
            name, _, subcommand = command.partition(" ")
            self.wrappers.setdefault(name, {})[subcommand] = wrapper
        for role, members in file.roles.items():
            for member in members.split(","):
                self.roles.setdefault(member.strip(), set()).add(role)

    def exit_meaning(self, paths: Sequence[str], code: int | None) -> ExitMeaning | None:
        """What a status means for the first of these, such as `git commit` and `git`."""
        meanings = (self.exit_codes.get((path, code or 0)) for path in paths)
        return next(filter(None, meanings), None)

    @cached_property
    def sieve(self) -> Sieve:
        """The rules' patterns, in the order of `rules`."""
        return Sieve(rule.pattern for rule in self.rules)

    @cached_property
    def weights(self) -> Weights:
        return load_weights()


def load_rulebook(user_file: Path | None = None) -> RuleBook:
    """Raises `LogmineError` for a mistake in the user's file."""
    # Of two rules that fit a line equally well the earlier wins, so general wording comes last.
    paths = sorted(BUILTIN.glob("*.toml"), key=lambda path: (path.stem == "general", path.name))
    builtin = [read_builtin(path) for path in paths]
    if user_file is None:
        return RuleBook(builtin, RulesFile())
    user = read_users(user_file)
    taken = {rule.id: "a built-in rule" for file in builtin for rule in file.rule}
    for rule in user.rule:
        if rule.id in taken:
            cause = f"{taken[rule.id]} has the same id"
            raise mistake(user_file, f"rule {rule.id}", "duplicate_rule", cause)
        taken[rule.id] = "an earlier rule"
    return RuleBook(builtin, user)
