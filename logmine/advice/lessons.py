"""Tally the edits that followed each cause, and keep the remedies that the evidence supports."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from logmine.advice.causes import commonest, count_sessions, is_slip, repository_of, weight_of
from logmine.advice.history import Background
from logmine.advice.operations import REJECTIONS, is_candidate
from logmine.grammar.vocabulary import are_interchangeable, is_misspelt_verb, reads
from logmine.grammar.words import SHAPES, VALUE, is_flag
from logmine.records.cause import Cause, CauseType
from logmine.records.recovery import Edit, EditKind, Failure, Link, Maker
from logmine.records.tally import History
from logmine.records.use import ToolType
from logmine.records.verdict import Category, Certainty, Misuse

# A cause that recurs is worth a change from three failures. A tool that is asked about by name
# also gets each correction of a call's shape, however rare.
_LEAST_FAILURES = 3
# The sessions in which an edit must have worked. The correction of a shape needs one fewer.
_NEEDED = {Link.SURE: 1, Link.LIKELY: 2, Link.NONE: 3}
_LEAST_SHARE = 1 / 4  # of the endings that say anything
# Their message alone shows what to do.
_PLAIN_OBSTACLES = ("no_variable", "no_folder", "no_docker", "joined_paths")
_BUILT = ("build", "coverage", "dist", "node_modules", "out", "target", "tmp", ".next", ".venv")
_SETTINGS = (EditKind.STEP, EditKind.FOLDER, EditKind.VARIABLE, EditKind.PROGRAM)
_LEAST_LIFT = 3  # how much commoner a step must be before a fix than anywhere else


class Grounds(Enum):
    """What a lesson rests on."""

    EDIT = auto()  # an edit worked
    PROPOSAL = auto()  # the tool's "did you mean" is another spelling or a synonym
    BAD_HINT = auto()  # the message's own advice failed whenever it was followed
    RULE = auto()
    LACK = auto()  # agents keep asking for what is not there


class Lesson(Struct, frozen=True, kw_only=True):
    """A cause with its remedy."""

    cause: Cause
    failures: Sequence[Failure]  # in order of time
    history: History
    grounds: Grounds
    edits: tuple[Edit, ...] = ()  # that are made together
    witnesses: Sequence[Failure] = ()  # the failures that they mended
    tried: int = 0

    @property
    def is_made(self) -> bool:
        return works_now(self.failures, self.history)

    @property
    def holds_in(self) -> list[str]:
        """Its projects. An interface, a shell and a machine's programs are the same in all."""
        cause, edit = self.cause, self.edits[0] if self.edits else Edit(EditKind.REPEAT)
        is_bare = edit.kind is EditKind.PROGRAM and edit.new.isalnum()
        is_of_machine = cause.kind == "no_program" and (
            is_bare or edit.kind is EditKind.NO_LAUNCHER
        )
        is_of_tool = cause.type is CauseType.OPERATION and edit.kind not in _SETTINGS
        is_general = bool(self.edits) and edit.kind in (EditKind.ESCALATE, EditKind.REPEAT)
        if self.grounds is Grounds.RULE or is_of_tool or is_of_machine or is_general:
            return []
        uses = (each.use for each in self.witnesses or self.failures)
        return [name for name, _ in Counter(repository_of(e.project) for e in uses).most_common()]

    @property
    def is_harmless(self) -> bool:
        return all(edit.is_harmless for edit in self.edits)

    @property
    def is_proven(self) -> bool:
        """A known answer worked in two sessions: of one project, unless a rule agrees."""
        if not (self.edits and all(edit.link is Link.SURE for edit in self.edits)):
            return False
        is_confirmed = f"`{self.edits[0].new}`" in self.failures[-1].recovery.remedy
        return (len(self.holds_in) < 2 or is_confirmed) and _recurs(self.witnesses)


class Lessons(NamedTuple):
    """Each list has the costliest first."""

    solved: list[Lesson]
    unsolved: list[Sequence[Failure]]


def find_lessons(
    groups: Mapping[Cause, Sequence[Failure]],
    background: Background,
    *,
    is_named: bool,
    min_attempts: int,
) -> Lessons:
    """`is_named` says that the failures are those of one tool, which the user asked about."""
    found = Lessons([], [])
    # Several rules tell the ways apart in which a glob fails, but they show one habit.
    habits = Counter(e.use.kind for group in groups.values() for e in group if _is_dialect(e))
    for cause, group in groups.items():
        is_wanted = is_named and cause.type is CauseType.OPERATION
        is_wanted = is_wanted and group[0].use.tool_type is not ToolType.SHELL
        if (not is_named and group[-1].recovery.is_explained) or not (is_wanted or _recurs(group)):
            continue
        habit = habits[group[0].use.kind] * _is_dialect(group[0])
        for lesson in _lessons_by_project(cause, group, background, min_attempts):
            is_worth_it = lesson.is_proven or max(len(lesson.failures), habit) >= _LEAST_FAILURES
            if is_wanted or (is_worth_it and _recurs(lesson.failures)):
                found.solved.append(lesson)
                solved = {each.use.id for each in lesson.failures}
                group = [each for each in group if each.use.id not in solved]
        is_chance = len(group) < _LEAST_FAILURES and any(map(is_slip, group))
        if _recurs(group) and not is_chance and not group[-1].recovery.is_routine:
            found.unsolved.append(group)
    found.solved.sort(key=lambda each: (each.is_made, -weight_of(each.failures), each.cause))
    found.unsolved.sort(key=lambda e: (-weight_of(e), e[0].recovery.cause))
    return found


def _lessons_by_project(
    cause: Cause, failures: Sequence[Failure], background: Background, min_attempts: int
) -> Iterator[Lesson]:
    """A remedy that holds in some projects leaves the others free to have their own."""
    while failures and (lesson := _best_lesson(cause, failures, background, min_attempts)):
        projects = lesson.holds_in or {repository_of(each.use.project) for each in failures}
        inside = [each for each in failures if repository_of(each.use.project) in projects]
        yield replace(lesson, failures=inside)
        failures = [each for each in failures if repository_of(each.use.project) not in projects]


def works_now(failures: Sequence[Failure], history: History) -> bool:
    """Whether what failed has been mended."""
    return not history.worked_before and _has_worked_since(failures, history)


def _has_worked_since(failures: Sequence[Failure], history: History) -> bool:
    """System utilities differ by machine, so a success of one shows nothing."""
    return history.worked_since and failures[-1].recovery.maker is not Maker.SYSTEM


def _recurs(failures: Sequence[Failure]) -> bool:
    """In a second session."""
    return any(each.use.session != failures[0].use.session for each in failures)


def _is_dialect(failure: Failure) -> bool:
    return failure.use.category is Category.SHELL and bool(failure.recovery.remedy)


def _best_lesson(
    cause: Cause, failures: Sequence[Failure], background: Background, min_attempts: int
) -> Lesson | None:
    """What was seen to work, or else what is known, or else that something is missing."""
    history, last = background.histories.get(cause, History()), failures[-1]
    known = Lesson(cause=cause, failures=failures, history=history, grounds=Grounds.RULE)
    is_shape = cause.type is CauseType.OPERATION
    # What `go run` is given is for the user's program, which the call does not name.
    is_passed_on = cause.subcommand == "run" and last.recovery.maker is Maker.OTHERS
    if is_shape and (is_passed_on or _is_accepted_elsewhere(known)):
        return None
    if cause.type in (CauseType.REWRITE, CauseType.FOLDER):
        return known
    if last.recovery.is_routine and cause.type is not CauseType.JOB:
        return None
    tallied = list(_tally(known))
    supported = [each for each in tallied if _is_supported(each, tallied, background)]
    best = max(
        supported, key=lambda e: (e.is_harmless, len(e.witnesses), len(e.edits)), default=None
    )
    has_rule = 2 * sum(bool(each.recovery.remedy) for each in failures) > len(failures)
    if best and has_rule and cause.type is CauseType.RULE:
        is_better = best.is_harmless and len(best.witnesses) > 1 and not _is_dialect(last)
        return best if is_better else known
    if best or all(each.use.certainty is Certainty.GUESS for each in failures):
        return best
    for each in tallied:
        is_hinted = each.edits[0].kind is EditKind.STEP and each.edits[0].new in last.recovery.hint
        if is_hinted and not each.witnesses and each.tried >= _LEAST_FAILURES:
            return replace(each, grounds=Grounds.BAD_HINT)
    if (
        is_shape
        and not any(each.recovery.fix_id for each in failures)
        and (edit := _proposal(last))
    ):
        return replace(known, grounds=Grounds.PROPOSAL, edits=(edit,))
    if _is_lacking(known, background, min_attempts):
        makeshifts = [each for each in failures if each.recovery.distance]
        return replace(known, grounds=Grounds.LACK, witnesses=makeshifts)
    return known if has_rule else None


def _is_accepted_elsewhere(lesson: Lesson) -> bool:
    """Then an old copy of the tool, or an empty variable, is what failed."""
    history = lesson.history
    if lesson.cause.kind not in REJECTIONS:
        return len(lesson.failures) == 1 and history.worked_ever
    return history.worked_before and _has_worked_since(lesson.failures, history)


def _tally(lesson: Lesson) -> Iterator[Lesson]:
    """Edits that were made together count together. One that answers the cause counts alone too."""
    tries: dict[object, list[tuple[Failure, tuple[Edit, ...]]]] = defaultdict(list)
    for failure in lesson.failures:
        if edits := failure.recovery.edits:
            for part in dict.fromkeys([edits, *((edit,) for edit in edits if edit.link)]):
                # The cause already says what a rejected word was.
                key = tuple((e.kind, e.new or e.old * (e.kind is not EditKind.ORDER)) for e in part)
                tries[key].append((failure, part))
    for each in tries.values():
        worked = [(failure, edits) for failure, edits in each if edits[0].worked]
        edits = commonest(edits for _, edits in worked or each)
        values = [part[0].value for _, part in worked]
        if edits[0].kind is EditKind.ADD and len({*values}) > 1:
            edits = (replace(edits[0], value=edits[0].value and VALUE), *edits[1:])
        if edits[0].kind is EditKind.STEP and 2 * values.count(edits[0].value) <= len(values):
            edits = min((part for _, part in worked or each), key=lambda part: len(part[0].value))
        witnesses = [failure for failure, _ in worked]
        tried = len(each)
        if edits[0].kind in (EditKind.FOLDER, EditKind.PROGRAM):  # others may have failed with it
            new = edits[0].new
            tried += count_sessions(
                e for e in lesson.failures if new in (e.recovery.folder, e.recovery.launched)
            )
        yield replace(lesson, grounds=Grounds.EDIT, edits=edits, witnesses=witnesses, tried=tried)


def _is_supported(lesson: Lesson, rivals: Sequence[Lesson], background: Background) -> bool:
    """The one rule: it worked in enough sessions, mostly when tried, and not by chance."""
    edit, worked = lesson.edits[0], len(lesson.witnesses)
    is_shape = lesson.cause.type is CauseType.OPERATION
    if not _is_a_remedy(edit, lesson):
        return False
    is_default = edit.kind is EditKind.ADD and lesson.cause.kind == Misuse.MISSING_ARGUMENT
    needed = _NEEDED[edit.link] - (is_shape and not is_default)
    fixes = [each.recovery for each in lesson.failures if each.recovery.distance]
    # Most failing tests are mended in the code, and those fixes speak against any other remedy.
    counts_all = is_shape or lesson.failures[-1].recovery.is_routine
    endings = len(fixes) if counts_all else sum(bool(each.edits) for each in fixes)
    if is_shape and edit.link is not Link.SURE:  # giving up speaks against a mere guess too
        endings += sum(not each.recovery.retry_id for each in lesson.failures)
    if count_sessions(lesson.witnesses) < needed or 2 * worked <= lesson.tried:
        return False
    if worked < _LEAST_SHARE * endings:
        return False
    if edit.link is Link.SURE or edit.kind is EditKind.REPEAT:
        return True
    repeats = sum(len(each.witnesses) for each in rivals if each.edits[0].kind is EditKind.REPEAT)
    chance = background.step_shares.get(edit.new, 0) * sum(each.distance for each in fixes)
    return worked > repeats and worked >= _LEAST_LIFT * chance and 2 * worked > endings * is_shape


def _is_a_remedy(edit: Edit, lesson: Lesson) -> bool:
    last = lesson.failures[-1]
    if edit.kind is EditKind.REPEAT:  # only a tool's author can do anything about it
        return last.use.category is Category.API and last.recovery.maker is Maker.UNKNOWN
    if edit.kind is EditKind.ADD and lesson.cause.kind == Misuse.MISSING_ARGUMENT:
        # A parameter's schema already says that it is required, so only a default is news.
        has_default = edit.value[:1].isalpha()
        return edit.is_harmless and (has_default or bool(last.use.argv))
    if edit.kind is EditKind.DROP:  # to do without what was wanted is none
        return bool(edit.link) or lesson.cause.type is not CauseType.OPERATION
    return not (edit.kind in (EditKind.VALUE, EditKind.STEP) and edit.new in ("", VALUE))


def _proposal(failure: Failure) -> Edit | None:
    token, name = failure.recovery.subject, failure.use.did_you_mean or ""
    last = name.rpartition(" ")[2]  # `install`: `pip install`
    # `reviews` asks to see them, while `review` makes one.
    asks_to_read = reads(token) or token.removesuffix("s") == last
    if token == name or not are_interchangeable(token, last) or (asks_to_read and not reads(last)):
        return None
    kind = EditKind.VERB if failure.use.kind == Misuse.UNKNOWN_SUBCOMMAND else EditKind.NAME
    return Edit(kind, token, last, link=Link.SURE)


def _is_lacking(lesson: Lesson, background: Background, min_attempts: int) -> bool:
    cause, failures, history = lesson.cause, lesson.failures, lesson.history
    use, recovery = failures[-1].use, failures[-1].recovery
    if cause.type is CauseType.OBSTACLE:
        return cause.kind in _PLAIN_OBSTACLES or (
            cause.kind == "no_script" and bool(recovery.subject) and not history.worked_ever
        )
    if cause.type is CauseType.MESSAGE:  # a skill or an agent that a built-in tool was asked for
        is_steady = count_sessions(failures) >= _NEEDED[Link.NONE] and not history.worked_ever
        return bool(cause.sent and recovery.subject) and is_steady and use.target == cause.sent
    if cause.type is CauseType.PATH:  # `ls` only asks, and a file that is made is not missing
        reading = [each for each in failures if reads(each.recovery.job.lower())]
        reading = [each for each in reading if each.recovery.job not in ("ls", "find")]
        is_inside = recovery.subject == cause.subject and cause.subject.split("/")[0] not in _BUILT
        return (
            is_inside and count_sessions(reading) >= _NEEDED[Link.NONE] and not history.worked_ever
        )
    if cause.type is not CauseType.OPERATION:
        return False
    if cause.kind == Misuse.NEEDS_TERMINAL:  # a hang may have any cause
        return recovery.maker is Maker.UNKNOWN and any(each.use.evidence for each in failures)
    if cause.kind == Misuse.CONFLICTING_FLAGS:
        return len(failures) >= min_attempts and recovery.maker is Maker.UNKNOWN
    was_away = history.worked_before or use.tool_name not in background.answering_servers
    if not use.argv and cause.kind == Misuse.UNKNOWN_SUBCOMMAND and was_away:
        return False  # the server was most likely not connected
    if recovery.maker is not Maker.UNKNOWN:  # agents only need to be told
        min_attempts = min(min_attempts, _LEAST_FAILURES)
    if not use.argv and recovery.maker is Maker.OTHERS and cause.kind == Misuse.UNKNOWN_FLAG:
        return False  # no values of a built-in tool are kept, so it may be another name
    is_name = is_flag(cause.subject) or cause.subject in use.parameters
    if cause.kind == Misuse.INVALID_VALUE and is_name:
        return False  # it is there, and took another value
    is_named = recovery.subject not in ("", VALUE) or cause.subject in SHAPES
    is_typed = is_named and not is_misspelt_verb(cause.subject)
    return is_typed and is_candidate(cause.kind, cause.subject, len(failures), min_attempts)
