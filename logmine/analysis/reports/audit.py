"""Hold a tool to the contract that agents rely on, counting only what was plainly its own doing."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from enum import StrEnum

import msgspec
from msgspec import Struct

from logmine.grammar.parameters import call_text
from logmine.records.call import is_mcp_tool
from logmine.records.scope import Scope
from logmine.records.use import Use
from logmine.records.verdict import Category, Kind, Misuse, Outcome

MIN_EVIDENCE = 5  # calls
LONG_ANSWER_LINES = 30
LONG_ANSWER_CHARS = 2000
_RARE = 0.05
_FIRST_SHELL_STATUS = 124  # from here up, the status is that of `timeout`, the shell or a signal
_LONGEST_PREFIX = 1000
_LEAD_IN = 30  # characters shown before a colour code

_CHANGE_OF_FOLDER = re.compile(r"""\s*cd +(?:"[^"$`]*"|'[^']*'|[^\s;&|$`]+) *&&""")
_PLAIN_WORDS = re.compile(r"""[\w\s./\\=@:~+,"'$-]*""")
_KEYWORD = re.compile(r"\b(?:if|for|while|until|xargs|watch|coproc)\s")
_REDIRECTED = re.compile(r"(?<![<>=-])(?:^|\s)[12&]?>>?(?!&[12])")
_COLOUR = re.compile(r"\x1b\[[\d;:]{0,40}m")
_ASKS_FOR_COLOUR = re.compile(
    r"--colou?r(?![= ](?:never|auto|false))|FORCE_COLOR|_FORCE|FORCE_TTY|colou?r\.\w{1,20}=always"
)
_ASKS_FOR_JSON = re.compile(r" --json\b| (?:-o|-f|--format|--output|--output-format)[= ]?json\b")
_HELP = re.compile(r"usage|options:|commands:|flags:|available ", re.IGNORECASE)
_TYPE_FIELDS = frozenset({"kind", "type", "code"})


class Promise(StrEnum):
    DISTINCT_EXIT_CODES = "distinct_exit_codes"
    NONZERO_ON_FAILURE = "nonzero_on_failure"
    TYPED_ERRORS = "typed_errors"
    NO_COLOUR = "no_colour"
    NO_PROMPTS = "no_prompts"
    BRIEF_USAGE_ERRORS = "brief_usage_errors"
    # Of an MCP server.
    FLAGGED_FAILURES = "flagged_failures"
    NO_FAULTS = "no_faults"


class Grade(StrEnum):
    PASS = "pass"
    MOSTLY = "mostly"  # broken in under 5% of the calls examined
    FAIL = "fail"
    UNSCORED = "unscored"  # too little evidence


class Example(Struct, frozen=True, kw_only=True):
    id: str
    command: str
    exit_code: int | None  # None unless it is the tool's own
    output: str  # the line that shows it


class Check(Struct, frozen=True, kw_only=True):
    promise: Promise
    grade: Grade
    examined: int  # the calls that could show whether the promise is kept
    broken: int  # those of them that broke it
    example: Example | None  # the latest that broke it, or else the latest that kept it
    calls: list[Example]  # all that broke it, the latest first


class ExitCode(Struct, frozen=True, kw_only=True):
    code: int
    categories: dict[Category, int]  # commonest first


class Audit(Struct, frozen=True, kw_only=True):
    tool: str
    calls: int  # that ran it from a shell, or that went to it as an MCP server
    alone: int  # those of them whose exit status was the tool's own
    json_requested: bool  # whether `typed_errors` examined only calls that asked for JSON
    checks: list[Check]
    exit_codes: list[ExitCode]
    scope: Scope


def build_audit(tool: str, uses: Sequence[Use], *, scope: Scope) -> Audit:
    """Audit a tool from its uses, which are in order of time and hold their output."""
    if uses and uses[0].tool_type.has_parameters and is_mcp_tool(uses[0].agent, uses[0].tool):
        return _audit_server(tool, uses, scope)
    ran = [use for use in uses if use.ran and use.command and use.category is not Category.SHELL]
    alone = [use for use in ran if _is_alone(use)]
    heard = [use for use in alone if use.output.strip() and not _is_redirected(use)]
    failures = [use for use in heard if use.failed]
    json_failures = [use for use in failures if _ASKS_FOR_JSON.search(" ".join(use.argv))]
    json_requested = len(json_failures) >= MIN_EVIDENCE
    exits = [use for use in alone if use.outcome is Outcome.ERROR and _has_own_status(use)]
    told = [use for use in exits if use.exit_code and use.category not in (None, Category.OTHER)]
    exit_codes = _exit_codes(told)
    return Audit(
        tool=tool,
        calls=len(ran),
        alone=len(alone),
        json_requested=json_requested,
        checks=[
            _check_exit_codes(told, exit_codes),
            _check(
                Promise.NONZERO_ON_FAILURE,
                [use for use in exits if use.failed],
                lambda use: use.exit_code == 0,
            ),
            _check(
                Promise.TYPED_ERRORS,
                json_failures if json_requested else failures,
                lambda use: not _has_typed_error(use.output),
            ),
            _check(
                Promise.NO_COLOUR,
                [use for use in heard if not _ASKS_FOR_COLOUR.search(use.command or "")],
                lambda use: bool(_COLOUR.search(use.output)),
            ),
            _check(Promise.NO_PROMPTS, ran, lambda use: use.kind == Misuse.NEEDS_TERMINAL),
            _check(
                Promise.BRIEF_USAGE_ERRORS,
                [use for use in failures if use.category is Category.INTERFACE],
                _is_long_help,
            ),
        ],
        exit_codes=exit_codes,
        scope=scope,
    )


def _audit_server(tool: str, uses: Sequence[Use], scope: Scope) -> Audit:
    # The client answers for a tool that does not exist.
    ran = [use for use in uses if use.ran and use.kind != Misuse.UNKNOWN_SUBCOMMAND]
    errors = [use for use in ran if use.failed]
    checks = [
        _check(Promise.FLAGGED_FAILURES, errors, lambda use: use.masked),
        _check(Promise.NO_FAULTS, ran, lambda use: use.kind == Kind.TOOL_FAULT),
    ]
    return Audit(
        tool=tool,
        calls=len(ran),
        alone=len(ran),
        json_requested=False,
        checks=checks,
        exit_codes=[],
        scope=scope,
    )


def _is_alone(use: Use) -> bool:
    """Whether the line is one foreground run of the tool, at most after a silent `cd DIR &&`."""
    line, others = use.command or "", use.commands_in_call - 1
    if move := _CHANGE_OF_FOLDER.match(line):
        line, others = line[move.end() :], others - 1
    if others or not use.argv or line.rstrip().endswith("&"):
        return False
    before, found, _ = line[:_LONGEST_PREFIX].partition(use.program or use.argv[0])
    return bool(found and _PLAIN_WORDS.fullmatch(before) and not _KEYWORD.search(before))


def _is_redirected(use: Use) -> bool:
    """Whether some of what the tool printed may have gone to a file instead of the log."""
    return bool(_REDIRECTED.search(use.command or ""))


def _has_own_status(use: Use) -> bool:
    """A high status, such as git's 128, is the tool's only if a rule explains the failure."""
    if use.exit_code is None:
        return False
    return 0 <= use.exit_code < _FIRST_SHELL_STATUS or use.category is not Category.OTHER


def _exit_codes(failures: Sequence[Use]) -> list[ExitCode]:
    counts: dict[int, Counter[Category]] = defaultdict(Counter)
    for use in failures:
        counts[use.exit_code or 0][use.category or Category.OTHER] += 1
    return [ExitCode(code=n, categories=dict(counts[n].most_common())) for n in sorted(counts)]


def _check_exit_codes(failures: Sequence[Use], exit_codes: Sequence[ExitCode]) -> Check:
    """A failure counts against the tool if its exit code more often means another category."""
    meaning: dict[int | None, Category] = {e.code: next(iter(e.categories)) for e in exit_codes}
    check = _check(
        Promise.DISTINCT_EXIT_CODES, failures, lambda use: use.category != meaning[use.exit_code]
    )
    # With one category, or a lone error of a second, there is nothing yet to tell apart.
    recurring = sum(count > 1 for count in Counter(use.category for use in failures).values())
    return check if recurring > 1 else msgspec.structs.replace(check, grade=Grade.UNSCORED)


def _check(promise: Promise, examined: Sequence[Use], breaks: Callable[[Use], bool]) -> Check:
    broken = [use for use in examined if breaks(use)]
    return Check(
        promise=promise,
        grade=_grade(len(broken), len(examined)),
        examined=len(examined),
        broken=len(broken),
        example=_example(promise, (broken or examined)[-1]) if examined else None,
        calls=[_example(promise, use) for use in reversed(broken)],
    )


def _grade(broken: int, examined: int) -> Grade:
    if examined < MIN_EVIDENCE:
        return Grade.UNSCORED
    if not broken:
        return Grade.PASS
    return Grade.MOSTLY if broken / examined < _RARE else Grade.FAIL


def _example(promise: Promise, use: Use) -> Example:
    lines = use.output.strip().splitlines()
    line = use.evidence or next(iter(lines), "")
    if promise is Promise.NO_COLOUR:
        # Spelled out, because every format strips the escape itself.
        line = next(filter(_COLOUR.search, lines), line)
        line = line[max(line.find("\x1b") - _LEAD_IN, 0) :].replace("\x1b", "\\e")
    exit_code = use.exit_code if _is_alone(use) else None
    command = use.command or call_text(use.tool, use.parameters, use.arguments)
    return Example(id=use.id, command=command, exit_code=exit_code, output=line)


def _has_typed_error(output: str) -> bool:
    """Whether a JSON object with a typed error starts a line. It may run over several."""
    from_first_object = "{" + f"\n{output}".partition("\n{")[2]
    return any(map(_is_typed_error, [from_first_object, *output.splitlines()]))


def _is_typed_error(text: str) -> bool:
    try:
        fields = msgspec.json.decode(text[: text.rfind("}") + 1], type=dict[str, object])
    except (ValueError, RecursionError):
        return False
    error = fields.get("error")
    return bool(error) and not _TYPE_FIELDS.isdisjoint(error if isinstance(error, dict) else fields)


def _is_long_help(use: Use) -> bool:
    lines = use.output.strip().count("\n") + 1
    size = max(use.output_chars, len(use.output))
    is_long = lines > LONG_ANSWER_LINES or size > LONG_ANSWER_CHARS
    return is_long and bool(_HELP.search(use.output))
