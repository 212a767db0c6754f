"""The cause of one failure, as far as its own call shows it."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from logmine.classify.rules.book import RuleBook
from logmine.classify.rules.output import clean, line_at
from logmine.classify.rules.patterns import compiled
from logmine.grammar.operations import misuse_of, template_of
from logmine.grammar.parameters import path_named, type_of
from logmine.grammar.vocabulary import parts_of
from logmine.grammar.words import PATH, mentions, shape_of
from logmine.records.cause import Cause, CauseType
from logmine.records.verdict import Category, Kind, Misuse, Outcome
from logmine.recovery.attempts import Attempt, is_relative
from logmine.recovery.knowledge import knowledge, obstacles_in, reads_as, words
from logmine.shell.wrappers import base_name

_ABOUT_FILES = re.compile(r"(?i)\b(?:file|director|path|folder|ENOENT)")
_LAST_NAME = re.compile(r""": ['"`]?([A-Za-z][\w:-]*)['"`]?\.?$""")
_WORDS = re.compile(r"[A-Za-z]{2,}")
_LEAST_WORDS = 3  # of a diagnostic. With fewer, as in `undefined: …`, it names no cause.
_WORDS_OF_ITS_OWN = 6  # a message so long has one cause, whichever command passed it on
_MOST_SIGHTINGS = 8  # of one pattern in an output
_LONGEST_START = 200  # of a line, before the words that matter


class Diagnosis(NamedTuple):
    cause: Cause
    message: str
    word: str = ""  # that was at fault
    misuse: str = ""  # the kind of an interface error
    is_path: bool = False  # the word names a file that does not exist
    is_absent: bool = False  # it names a program, script or skill that does not exist


def diagnose(attempt: Attempt, book: RuleBook) -> Diagnosis:
    """From the most telling sign to the least."""
    run, message = attempt.run, attempt.run.evidence or ""
    rule = book.by_id.get(run.rule or "")
    is_misuse = run.category is Category.INTERFACE
    is_dialect = run.category is Category.SHELL and rule and rule.remedy
    is_own = is_dialect or (is_misuse and run.kind != Misuse.NEEDS_TERMINAL)
    output = _own_output(attempt)
    if attempt.call.command and not is_own and (found := _obstacle(attempt, output)):
        return found
    if is_misuse:
        return Diagnosis(_operation(attempt), message, run.token or "", run.kind or "")
    word = _word_cited(attempt, message)
    is_missing = run.kind == Kind.NOT_FOUND and bool(word)
    is_path = is_missing and _is_path(word, message)
    is_absent = is_missing and not is_path and not attempt.argv
    if is_path:
        cause = Cause(CauseType.FOLDER) if _is_doubled(attempt, word) else None
        cause = cause or Cause(CauseType.PATH, subject=attempt.from_project(word))
    elif attempt.argv and word and message.endswith("Is a directory"):
        cause = Cause(CauseType.PATH, kind="folder", subject=attempt.from_project(word))
    elif rule and rule.remedy:
        cause = Cause(CauseType.RULE, kind=rule.id)
    elif rule and run.failed and run.kind not in words("vague_kinds"):
        cause = Cause(CauseType.RULE, attempt.program, kind=rule.id)
    elif run.failed and message:
        template = template_of(message, set(attempt.words) - set(attempt.path))
        is_long = attempt.argv and len(_WORDS.findall(template)) >= _WORDS_OF_ITS_OWN
        tool = "" if is_long or run.category is Category.SHELL else attempt.program
        cause = Cause(CauseType.MESSAGE, tool, subject=template, sent=word if is_absent else "")
    elif diagnostic := _diagnostic(message, output):
        message, cause = diagnostic, Cause(CauseType.MESSAGE, subject=template_of(diagnostic, None))
    else:
        cause = Cause(CauseType.JOB, attempt.program, subject=attempt.job)
    return Diagnosis(cause, message, word, "", is_path, is_absent)


def _operation(attempt: Attempt) -> Cause:
    run, tool = attempt.run, attempt.program
    if not attempt.is_typed:
        return Cause(CauseType.REWRITE, tool)
    if attempt.argv:  # a script, and not `npm run`, answers for the words that it is given
        is_script = tool in words("package_runners") and run.subcommand in words("running")
        path = attempt.job.partition(" ")[2] if is_script else run.subcommand
        return Cause(CauseType.OPERATION, tool, *misuse_of(path, run, None))
    operation = misuse_of("".join(attempt.path), run, attempt.call.parameters)
    sent = ""
    if run.kind == Misuse.INVALID_VALUE:  # each way to get a parameter wrong needs its own change
        value = attempt.named.get(path_named(run.token or "", attempt.named) or "")
        is_name = isinstance(value, str) and value[:1].isalpha() and shape_of(value) == value
        sent = "".join(parts_of(str(value))) if is_name else type_of(value) or ""
    return Cause(CauseType.OPERATION, tool, *operation, sent)


def _own_output(attempt: Attempt) -> bytes:
    """A test or build may show its cause anywhere. Any other failure has stated its own."""
    run = attempt.run
    is_alone = sum(each.outcome is Outcome.ERROR for each in attempt.verdict.invocations) < 2
    is_vague = not run.failed or not run.evidence or run.category is Category.OTHER
    is_searched = is_alone and is_vague and run.kind != Kind.NEGATIVE_ANSWER
    return clean(attempt.call.output if is_searched else run.evidence or "")


def _lines_like(pattern: str, output: bytes) -> Iterator[tuple[str, str]]:
    """Each line that fits and is not merely quoted, with the word that the pattern captured."""
    for match in islice(compiled(pattern).matches(output), _MOST_SIGHTINGS) if output else ():
        start = max(output.rfind(b"\n", 0, match.start + 1) + 1, match.start - _LONGEST_START)
        if not reads_as("quoted", line := line_at(output, start)):
            yield line, match.captures.get("word", "").removeprefix("./")


def _obstacle(attempt: Attempt, output: bytes) -> Diagnosis | None:
    for kind, obstacle in obstacles_in(output):
        if obstacle.needs_variable and not any(word.startswith("$") for word in attempt.words):
            continue
        for line, word in _lines_like(obstacle.pattern, output):
            typed = map(base_name, (*attempt.launcher, *attempt.argv))
            is_absent = kind in ("no_program", "no_script") and base_name(word) in typed
            if (
                kind == "no_program"
                and not is_absent
                and attempt.program in words("package_runners")
            ):
                kind, word = "no_packages", ""
            tool = attempt.program if obstacle.by_program else ""
            name = word if kind == "no_variable" else "/".join(word.split("/")[-3:]).lower()
            cause = Cause(CauseType.OBSTACLE, tool, kind=kind, subject=name)
            return Diagnosis(cause, line, word, is_absent=is_absent)
    return None


def _diagnostic(evidence: str, output: bytes) -> str:
    """The line that says why a test or build failed, if there is one."""
    complaints = (
        line for line, _ in _lines_like(knowledge().patterns["complaint"].pattern, output)
    )
    for line in (each for lines in ([evidence], complaints) for each in lines):
        is_telling = len(_WORDS.findall(template_of(line, None))) >= _LEAST_WORDS
        if is_telling and not reads_as("summary", line) and not reads_as("quoted", line):
            return line
    return ""


def _word_cited(attempt: Attempt, message: str) -> str:
    """The typed word that the message is about, and does not merely use in a sentence."""
    if not attempt.argv:
        named, target = _LAST_NAME.search(message), attempt.call.target or ""
        return target if shape_of(target) == PATH or not named else named[1]
    cited = [
        word
        for word in attempt.operands
        if mentions(message, bare := word.removeprefix("./"))
        and word not in attempt.path[:1]
        and (not bare.isalpha() or re.search(rf"{bare}(?:['\"`:]|$)", message))
    ]
    return max(cited, key=len, default="")


def _is_path(word: str, message: str) -> bool:
    is_file = _ABOUT_FILES.search(message) or (shape_of(word) == PATH and "." in word[-6:])
    return bool(is_file) and "://" not in word and "$" not in word


def _is_doubled(attempt: Attempt, path: str) -> bool:
    """Whether the path starts with the very folders that the shell has already entered."""
    starts = accumulate(f"/{name}" for name in path.removeprefix("./").split("/"))
    has_moved = attempt.folder != attempt.project
    return has_moved and is_relative(path) and attempt.folder.endswith(tuple(starts))
