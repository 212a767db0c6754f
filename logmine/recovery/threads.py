"""All that the store keeps of what followed each failure of a thread."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from logmine.classify.rules.book import RuleBook
from logmine.grammar.words import VALUE, is_flag, is_plain, is_same_value, shape_of
from logmine.records.cause import Cause, CauseType
from logmine.records.recovery import Edit, EditKind, Maker, Recovery
from logmine.records.use import leads_of
from logmine.records.verdict import Category, Judgement, Kind, Misuse, Outcome, Verdict
from logmine.recovery.attempts import Attempt, is_relative, roles_of
from logmine.recovery.causes import Diagnosis, diagnose
from logmine.recovery.costs import Costs
from logmine.recovery.edits import edits_between
from logmine.recovery.knowledge import words
from logmine.recovery.safety import path_of, subject_of, usage_of
from logmine.recovery.search import Retry, Search, Thread
from logmine.recovery.steps import explanation
from logmine.recovery.texts import hint_in, taught_by

_LONGEST_SHOWN = 300
_FURTHEST_FIX = 100  # calls. What came between cannot explain one that is further off.


class _Episode(Struct, gc=False):
    failed: Attempt
    fault: Diagnosis
    retry: Retry | None = None
    fix: Retry | None = None
    recurs: bool = False  # the retry met the same cause


def recoveries_in(thread: Thread, book: RuleBook) -> dict[str, list[Recovery]]:
    """By the id of the failed call."""
    failures = [(n, run) for n, (_, verdict) in enumerate(thread) for run in _failed_runs(verdict)]
    if not failures:
        return {}
    search = Search(thread, book)
    episodes: dict[tuple[int, int], _Episode] = {}
    for place, run in reversed(failures):  # a failed retry has found its own fix by then
        failed = search.attempt(place, run)
        episode = episodes[place, id(run)] = _Episode(failed, diagnose(failed, book))
        if run.kind != Kind.NEGATIVE_ANSWER and (retry := search.retry_of(failed, episode.fault)):
            _follow(episode, retry, episodes.get((retry.attempt.place, id(retry.attempt.run))))
    found = defaultdict(list)
    costs = Costs(thread, [episode.failed for episode in episodes.values()])
    wrong_starts = _wrong_starts(episodes.values(), thread)
    for episode in reversed(episodes.values()):
        edits = _credited(episode, search)
        cause = _final_cause(episode, edits, wrong_starts)
        found[episode.failed.call.id].append(_recovery(episode, cause, edits, costs, search))
    return found


def _failed_runs(verdict: Verdict) -> list[Judgement]:
    """Each program's, and the call's own if none of those stands for it."""
    if verdict.outcome is not Outcome.ERROR:
        return []
    runs = leads_of(run for run in verdict.invocations if run.outcome is Outcome.ERROR).values()
    has_primary = any(_is_primary(run, verdict) for run in runs)
    return [*([] if has_primary else [verdict]), *(run for run in runs if run.program is not None)]


def _is_primary(run: Judgement, verdict: Verdict) -> bool:
    is_blamed = run.program == verdict.program is not None and run.failed == verdict.failed
    return run is verdict or is_blamed


def _follow(episode: _Episode, retry: Retry, its_own: _Episode | None) -> None:
    """Go on through failed retries. A failing test shows that a refused call was accepted."""
    failed, run = episode.failed, retry.attempt.run
    episode.retry = retry
    episode.recurs = its_own is not None and its_own.fault.cause == episode.fault.cause
    if run.outcome is Outcome.OK or (failed.run.failed and not run.failed and not episode.recurs):
        episode.fix = retry
    elif its_own and its_own.fix:
        edits = edits_between(failed, its_own.fix.attempt, episode.fault)
        episode.fix = None if edits is None else Retry(its_own.fix.attempt, edits)


def _credited(episode: _Episode, search: Search) -> tuple[Edit, ...]:
    """A loop of failures with one fix counts once: only its last failure gets the credit."""
    ending = episode.retry if episode.recurs else episode.fix
    if ending is None or ending.attempt.place - episode.failed.place > _FURTHEST_FIX:
        return ()
    edits = explanation(search, episode.failed, episode.fault, ending)
    is_direct = ending is episode.retry
    return tuple(replace(e, worked=not episode.recurs) for e in edits if e.link or is_direct)


def _final_cause(episode: _Episode, edits: Sequence[Edit], wrong_starts: set[str]) -> Cause:
    """Three causes show only in what the agent did next."""
    failed, cause, word = episode.failed, episode.fault.cause, episode.fault.word
    if cause.type is CauseType.OPERATION:  # a word in the wrong place could be any word
        is_name = failed.argv and word and not is_flag(word) and shape_of(word) == word
        has_moved = any(edit.kind in (EditKind.ORDER, EditKind.TO_FLAG) for edit in edits)
        is_value = is_name and has_moved and cause.kind != Misuse.UNKNOWN_SUBCOMMAND
        return replace(cause, subject=VALUE) if is_value else cause
    if episode.fix and any(_is_drift(episode, edit) for edit in episode.fix.edits):
        return Cause(CauseType.FOLDER)
    starts = _starts_of(failed.resolved(word)) if episode.fault.is_path else []
    if cause.type is CauseType.PATH and (wrong := wrong_starts.intersection(starts)):
        return replace(cause, subject=failed.from_project(min(wrong, key=len)))
    return cause


def _recovery(
    episode: _Episode, cause: Cause, edits: tuple[Edit, ...], costs: Costs, search: Search
) -> Recovery:
    failed, fault, run = episode.failed, episode.fault, episode.failed.run
    retry, fix = (each and each.attempt for each in (episode.retry, episode.fix))
    rule = search.book.by_id.get(run.rule or "")
    is_vague = cause.type is CauseType.JOB and (not run.failed or run.kind == Kind.NOT_FOUND)
    has_spoken = run.failed and run.category is not Category.SHELL
    is_avoidable = run.category is Category.API or bool(rule and rule.remedy)
    is_slip = bool(fault.misuse and rule and rule.remedy) and not failed.program.startswith("mcp__")
    corrected = fix if fault.misuse else None
    return Recovery(
        program=None if run is failed.verdict else run.program,
        is_primary=_is_primary(run, failed.verdict),
        cause=cause,
        cause_id=cause.id,
        job=failed.job if is_plain(failed.job) and failed.is_typed else "",
        typed=failed.text[:_LONGEST_SHOWN],
        folder=path_of(failed, failed.folder),
        launched=" ".join([*failed.launcher, *failed.argv[:1]]) if failed.launcher else "",
        subject=subject_of(failed, fix, fault.word, cause),
        message=fault.message,
        maker=_maker(failed, search.book),
        is_routine=is_vague or (run.kind in words("routine_kinds") and not is_avoidable),
        is_explained=not failed.call.command and (run.kind in words("explained_kinds") or is_slip),
        remedy=(rule and rule.remedy) or "",
        actor=rule.actor if rule else None,
        hint=hint_in(failed.call.output, fault.message) if has_spoken else "",
        taught_by=taught_by(failed, search.thread),
        after_help=costs.has_read_the_help(failed),
        retry_id=retry.call.id if retry else None,
        fix_id=fix.call.id if fix else None,
        fix=fix.text[:_LONGEST_SHOWN] if fix else "",
        stand_in=fix.program
        if fix and (fault.is_absent or fault.misuse) and fix.program != failed.program
        else "",
        fix_argv=_in_the_words_of(failed, corrected) if corrected else (),
        usage=usage_of(failed, corrected, edits) if corrected else "",
        failed_usage=usage_of(failed, failed, edits) if corrected else "",
        distance=fix.place - failed.place if fix and not episode.recurs else 0,
        edits=edits,
        **costs.of(failed, retry),
    )


def _wrong_starts(episodes: Iterable[_Episode], thread: Thread) -> set[str]:
    """A start of a path that proved wrong once explains the thread's other paths below it."""
    edits = ((each, edit) for each in episodes for edit in (each.fix.edits if each.fix else ()))
    starts = {e.old for each, e in edits if e.kind is EditKind.PATH and not _is_drift(each, e)}
    for call, verdict in thread if starts else ():
        if call.target and verdict.outcome is Outcome.OK:
            starts -= set(_starts_of(call.target))
    return starts


def _starts_of(path: str) -> list[str]:
    names = path.replace("\\", "/").split("/")
    return ["/".join(names[:count]) for count in range(2, len(names) + 1)]


def _is_drift(episode: _Episode, edit: Edit) -> bool:
    """Whether the command was right for another folder than the one that the shell was in."""
    failed, fault = episode.failed, episode.fault
    if not failed.argv or not is_relative(fault.word) or episode.fix is None:
        return False
    if edit.kind is EditKind.FOLDER:
        is_missing = failed.run.kind == Kind.NOT_FOUND and fault.cause.type is not CauseType.JOB
        return is_missing and (fault.is_path or failed.folder != failed.project)
    if edit.kind is not EditKind.PATH:
        return False
    found = edit.new + failed.resolved(fault.word).removeprefix(edit.old)
    base = found.removesuffix("/" + fault.word.removeprefix("./").rstrip("/"))
    return failed.folder.startswith(f"{base}/") or base == episode.fix.attempt.folder != found


def _maker(attempt: Attempt, book: RuleBook) -> Maker:
    program = attempt.program
    if not attempt.argv:
        return Maker.UNKNOWN if program.startswith("mcp__") else Maker.OTHERS
    if roles_of(attempt.run, book) & {"@utility", "@plumbing"}:
        return Maker.SYSTEM
    is_known = program in book.well_known or program in book.roles
    return Maker.OTHERS if is_known else Maker.UNKNOWN


def _in_the_words_of(failed: Attempt, fix: Attempt) -> tuple[str, ...]:
    """What worked, with the failed command's wording wherever the agent also reworded a value."""
    lost = [word for word in failed.operands if word not in fix.words and word != failed.run.token]
    earlier = {new: old for old in lost for new in fix.words if is_same_value(old, new)}
    rest = [earlier.get(word, word) for word in fix.words] if earlier else fix.argv[1:]
    is_argv = fix.argv and not fix.input and fix.variables.items() <= failed.variables.items()
    return (fix.program, *rest) if is_argv else ()
