"""Load the built-in rules, and lay a user's file over them."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from logmine.classify.rules.files import mistake, read_builtin, read_users
from logmine.classify.rules.patterns import Pattern, Prefilter, compiled
from logmine.classify.rules.schema import ANY_PROGRAM, Phrase, Program, Rule, RulesFile, Tier
from logmine.records.verdict import Category, Kind, Misuse
from logmine.shell.wrappers import Wrapper

BUILTIN = Path(__file__).with_name("builtin")
_REFUSAL = re.compile(r"(?i)is not (?:an?|to|from) ")  # some parsers word a refusal as a warning


class RuleBook:
    """All that logmine knows of programs and their messages. A user's rules come first."""

    def __init__(self, builtin: Sequence[RulesFile], user: RulesFile) -> None:
        self.user = user
        # Of two rules that fit a line equally well the earlier wins, so the loose ones come last.
        rules = (rule for file in builtin for rule in file.rule)
        self.rules: tuple[Rule, ...] = (*user.rule, *sorted(rules, key=lambda rule: rule.loose))
        self.built_in = {rule.id: rule for file in builtin for rule in file.rule}
        self.by_id = {rule.id: rule for rule in self.rules}
        self.by_exit_code: dict[int, list[Rule]] = {}
        for rule in self.rules:
            for code in rule.exit_codes:
                self.by_exit_code.setdefault(code, []).append(rule)
        self.well_known = frozenset(name for file in builtin for name in file.programs)
        self.programs: dict[str, Program] = {}
        self.canonical: dict[str, str] = {}
        self.exit_codes: dict[tuple[str, int], Rule] = {}  # with ids such as `exit.curl.7`
        self.wrappers: dict[str, dict[str, Wrapper]] = {}
        self.roles: dict[str, set[str]] = {}  # `git` or `git log` -> its roles
        self.members: dict[str, list[str]] = {}  # a role -> its programs
        self.purposes: dict[str, list[str]] = {}
        self.phrases: dict[str, str] = {}
        for file in (*builtin, user):
            self._add(file, Tier.USER if file is user else Tier.EXACT)
        self.phrases["aside"] += self.phrases["success"]

    def _add(self, file: RulesFile, tier: Tier) -> None:
        for name, program in file.programs.items():
            known = self.programs.get(name, program)
            self.programs[name] = replace(
                program,
                value_flags=program.value_flags or known.value_flags,
                signs_as=program.signs_as or known.signs_as,
                groups=known.groups if program.groups is None else program.groups,
            )
            self.canonical |= dict.fromkeys(program.aliases, name)
            for code, meaning in program.exit_codes.items():
                category, _, kind = meaning.partition("/")
                usual = Misuse.INVALID_VALUE if category == Category.INTERFACE else Kind.EXIT_CODE
                rule = ".".join(("exit", *name.removeprefix(ANY_PROGRAM).split(), code))
                self.exit_codes[name, int(code)] = Rule(
                    id=rule, category=Category(category), kind=kind or usual, pattern="", tier=tier
                )
        for command, wrapper in file.wrappers.items():
            name, _, subcommand = command.partition(" ")
            self.wrappers.setdefault(name, {})[subcommand] = wrapper
        for role, members in file.roles.items():
            for member in map(str.strip, members.split(",")):
                self.roles.setdefault(member, set()).add(f"@{role}")
                self.members.setdefault(f"@{role}", []).append(member)
        for kind, words in file.purposes.items():
            self.purposes.setdefault(kind, []).extend(words.replace(",", " ").split())
        for name, pattern in file.phrases.items():
            self.phrases[name] = f"{pattern}\n{self.phrases.get(name, '')}"

    def phrase(self, name: Phrase) -> Pattern:
        return compiled(self.phrases[name])

    def is_aside(self, line: str) -> bool:
        """Whether a line is a warning or a hint, which does not tell why a command failed."""
        is_refusal = _REFUSAL.search(line)
        return not is_refusal and self.phrase("aside").occurs_in(line.encode(errors="replace"))

    def exit_meaning(self, paths: Sequence[str], code: int | None) -> Rule | None:
        """What a status means for the first path that has an entry: `git commit`, then `git`."""
        meanings = (self.exit_codes.get((path, code or 0)) for path in paths)
        return next(filter(None, meanings), None)

    @cached_property
    def prefilter(self) -> Prefilter:
        """The rules' patterns, in the order of `rules`."""
        return Prefilter(rule.pattern for rule in self.rules)


def load_rulebook(user_file: Path | None = None) -> RuleBook:
    """Raises `LogmineError` for a mistake in the user's file."""
    files = map(read_builtin, BUILTIN.glob("*.toml"))
    builtin = sorted(files, key=lambda file: [rule.id for rule in file.rule])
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
