"""Read one rules file. A mistake in a user's file is reported with its place and cause."""

import re
import shlex
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar, get_args

import msgspec
from msgspec.structs import replace

from logmine.classify.rules.output import clean
from logmine.classify.rules.patterns import Pattern, PatternError, compiled
from logmine.classify.rules.schema import Example, Phrase, Program, Role, Rule, RulesFile, Tier
from logmine.failure import ErrorKind, LogmineError
from logmine.records.verdict import Actor, Category, Misuse
from logmine.shell.wrappers import Wrapper

_ROLES = [role[1:] for role in get_args(Role)]
_SENTENCE = re.compile(r"\S[^\x00-\x1f]{0,299}")
_Table = TypeVar("_Table", bound=msgspec.Struct)


def read_builtin(path: Path) -> RulesFile:
    """Skips the checks of `read_users`, for speed. The tests apply them to these files."""
    file = msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), RulesFile)
    return replace(file, rule=tuple(replace(rule, source=path.name) for rule in file.rule))


def read_users(path: Path) -> RulesFile:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise mistake(path, "", "unreadable_rules", error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise mistake(path, "", "invalid_toml", "it is not UTF-8 text; save it so") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = "; put a pattern in 'single quotes'" if "\\" in str(error) else ""
        raise mistake(path, "", "invalid_toml", f"not valid TOML: {error}{advice}") from error

    _check_choices(path, "", "key", document, RulesFile.__struct_fields__)
    tables = document.get("rule", [])
    if not isinstance(tables, list):
        raise mistake(path, "", "invalid_rule", "start each rule with [[rule]], in two brackets")
    rules = tuple(_rule(path, number, table) for number, table in enumerate(tables, 1))
    for section, form in (("programs", Program), ("wrappers", Wrapper)):
        if isinstance(document.get(section), dict):
            for name, table in document[section].items():
                _convert(path, f"{section}.{name}", table, form)
    file = _convert(path, "", document | {"rule": []}, RulesFile)
    _check_choices(path, "roles", "role", file.roles, _ROLES)
    _check_choices(path, "phrases", "key", file.phrases, get_args(Phrase))
    for name, pattern in file.phrases.items():
        _expression(path, f"phrases.{name}", pattern)
    for name, program in file.programs.items():
        _check_exit_codes(path, f"programs.{name}", program)
    return replace(file, rule=rules)


def mistake(path: Path, place: str, reason: str, cause: str) -> LogmineError:
    message = ": ".join(part for part in (str(path), place, cause) if part)
    hint = f"logmine rules check --rules {shlex.quote(str(path))}"
    return LogmineError(ErrorKind.RULES, reason, message, hint)


def _rule(path: Path, number: int, table: Any) -> Rule:
    place = f"rule {number}"
    if isinstance(table, dict):
        place = f"rule {table.get('id', number)}"
        table = {"tier": Tier.USER.value} | table
        for key, choices in (("category", Category), ("tier", Tier), ("actor", Actor)):
            _check_choices(path, place, key, [table[key]] if key in table else [], choices)
    rule = _convert(path, place, table, Rule)
    if rule.category is Category.INTERFACE:
        _check_choices(path, place, "kind", [rule.kind], Misuse)
    roles = [program[1:] for program in rule.programs if program.startswith("@")]
    _check_choices(path, place, "role", roles, (*_ROLES, "tool"))
    if rule.remedy is not None and not _SENTENCE.fullmatch(rule.remedy):
        cause = "a remedy is one line of at most 300 characters"
        raise mistake(path, place, "invalid_rule", cause)
    if rule.exit_codes and rule.tier is not Tier.NOISE:
        cause = "only noise has exit_codes; those of a program go under [programs.NAME]"
        raise mistake(path, place, "invalid_rule", cause)
    for pattern in (rule.unless, rule.command):
        if pattern is not None:
            _expression(path, place, pattern)
    expression = _expression(path, place, rule.pattern)
    for example in rule.examples:
        output = example.output if isinstance(example, Example) else example
        if not expression.occurs_in(clean(output)):
            cause = f"the pattern does not match the example {output!r}"
            raise mistake(path, place, "example_not_matched", cause)
    return replace(rule, source=str(path))


def _expression(path: Path, place: str, pattern: str) -> Pattern:
    try:
        expression = compiled(pattern)
    except PatternError as error:
        detail = error.args[0].decode(errors="replace").partition("(?m)")[0].rstrip(": ")
        cause = f"bad pattern: {detail} (the syntax is RE2: no look-around or back-references)"
        raise mistake(path, place, "invalid_pattern", cause) from error
    if expression.occurs_in(b""):
        raise mistake(path, place, "invalid_pattern", "the pattern matches empty output")
    return expression


def _check_exit_codes(path: Path, place: str, program: Program) -> None:
    for code, meaning in program.exit_codes.items():
        if not (code.isascii() and code.isdecimal() and len(code) <= 10 and int(code)):
            cause = f"{code!r} is not a failing exit status, such as 2"
            raise mistake(path, place, "invalid_rule", cause)
        category, _, kind = meaning.partition("/")
        _check_choices(path, place, "category", [category], Category)
        if category == Category.INTERFACE and kind:
            _check_choices(path, place, "kind", [kind], Misuse)


def _convert(path: Path, place: str, table: Any, form: type[_Table]) -> _Table:
    if isinstance(table, dict):
        keys = [key for key in form.__struct_fields__ if key != "source"]
        _check_choices(path, place, "key", table, keys)
    try:
        return msgspec.convert(table, form)
    except msgspec.ValidationError as error:
        cause = str(error).replace("Object missing required field", "it needs").replace("$.", "")
        raise mistake(path, place, "invalid_rule", cause) from error


def _check_choices(
    path: Path, place: str, what: str, given: Iterable[object], choices: Iterable[str]
) -> None:
    names = [str(choice) for choice in choices]
    for value in given:
        if value not in names:
            from difflib import get_close_matches

            near = get_close_matches(str(value).lower(), names, n=1)
            advice = f"did you mean {near[0]!r}?" if near else f"use one of {', '.join(names)}"
            raise mistake(path, place, f"unknown_{what}", f"unknown {what} {value!r}; {advice}")
