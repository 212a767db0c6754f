"""Lessons as the records that users get, as lines for agents, and as regression cases."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from logmine.advice.causes import add_up, commonest, count_sessions, repository_of, shared_message
from logmine.advice.lessons import Grounds, Lesson, Lessons
from logmine.grammar.words import SHAPES, VALUE, is_flag, is_plain
from logmine.installation.block import HEADING, MOST_CHARACTERS, MOST_LINES
from logmine.records.cause import BLANK, CauseType
from logmine.records.recovery import Edit, EditKind, Failure, Loss, Maker
from logmine.records.suggestion import Action, Basis, Source, Suggestion, Unsolved
from logmine.records.verdict import Actor, Misuse
from logmine.render.wording import Wording, wording_of

_BASES = {Grounds.EDIT: Basis.RETRY, Grounds.RULE: Basis.RULE}


def unsolved_of(failures: Sequence[Failure]) -> Unsolved:
    message, last = shared_message(failures), failures[-1].recovery
    is_unnamed = last.cause.type is CauseType.PATH and last.subject.lstrip(BLANK) not in message
    return Unsolved(**_facts(failures), message=f"{last.subject}: " * is_unnamed + message)


def suggestions_of(lessons: Lessons, tool: str | None) -> tuple[Suggestion, ...]:
    return tuple(_suggestion(lesson, is_named=tool is not None) for lesson in lessons.solved)


def _suggestion(lesson: Lesson, *, is_named: bool) -> Suggestion:
    """The author of a well-known tool is addressed only when the user asks about that tool."""
    examples = lesson.witnesses or lesson.failures
    job = commonest(each.recovery.job for each in examples)
    example = min(examples, key=lambda each: (each.recovery.job != job, len(each.recovery.typed)))
    recovery, edit = example.recovery, next(iter(lesson.edits), None)
    wording, source = wording_of(lesson, example), _source(lesson.failures)
    is_own = recovery.maker is Maker.UNKNOWN or (is_named and recovery.maker is Maker.OTHERS)
    actor, task = _addressed(wording, lesson, is_own=is_own)
    aside = f" Agents learned this form from the output of `{source.command}`." if source else ""
    is_for_agents = lesson.grounds is not Grounds.RULE or actor is Actor.AGENT
    return Suggestion(
        **_facts(lesson.failures),
        message=recovery.message,
        action=wording.action,
        actor=actor,
        basis=_BASES.get(lesson.grounds, Basis.MESSAGE),
        task=task,
        agent_note=wording.agent if wording.agent and is_for_agents else None,
        change=task + aside,
        holds_in=lesson.holds_in,
        token=_token(lesson),
        target=_target(edit, wording.action) if edit else None,
        confirmed=len(lesson.witnesses) if lesson.grounds is Grounds.EDIT else 0,
        tried=lesson.tried,
        typed=recovery.typed,
        worked=_worked(lesson, example) if lesson.witnesses else None,
        usage=recovery.usage or None,
        worked_since=lesson.is_made,
        hint=recovery.hint or None,
        learned_from=source,
    )


def agents_block(tool: str | None, lines: Sequence[str]) -> str:
    """The first lines that fit, under a heading; empty if there are none."""
    title = f"## Using `{tool}`" if tool and is_plain(tool) else HEADING
    block = [f"{title}\n\n"]
    for line in dict.fromkeys(f"- {line}\n" for line in lines):
        if len(block) <= MOST_LINES and len("".join([*block, line])) <= MOST_CHARACTERS:
            block.append(line)
    return "".join(block) if block[1:] else ""


def regression_cases(lesson: Lesson, suggestion: Suggestion) -> list[dict[str, Any]]:
    """Once the change is made, `failed` should be accepted and do what `worked` does."""
    is_mended = lesson.grounds is Grounds.EDIT
    pairs = dict.fromkeys(
        ((each.use.program, *each.use.argv[1:]), each.recovery.fix_argv if is_mended else ())
        for each in (lesson.witnesses if is_mended else lesson.failures)
        if each.use.argv and lesson.cause.type is CauseType.OPERATION
    )
    about = {name: getattr(suggestion, name) for name in ("action", "subcommand", "kind", "token")}
    return [about | {"failed": failed, "worked": worked or None} for failed, worked in pairs]


def _addressed(wording: Wording, lesson: Lesson, *, is_own: bool) -> tuple[Actor, str]:
    if wording.action is Action.FOLLOW_RULE:
        actors = (each.recovery.actor for each in lesson.failures if each.recovery.remedy)
        return commonest(actors) or Actor.AGENT, wording.agent
    if wording.author and (is_own or not (wording.agent or wording.keeper)):
        return Actor.TOOL, wording.author
    return (Actor.ENVIRONMENT, wording.keeper) if wording.keeper else (Actor.AGENT, wording.agent)


def _facts(failures: Sequence[Failure]) -> dict[str, Any]:
    uses = [each.use for each in failures]
    tool, subcommand, category, kind = commonest(
        (use.tool_name, use.subcommand, use.category, use.kind) for use in uses
    )
    cause = failures[0].recovery.cause
    is_server_tool = cause.type is CauseType.OPERATION and not (uses[0].argv or cause.subcommand)
    return {
        "id": cause.id,
        "tool": tool,
        "subcommand": "" if is_server_tool else subcommand,
        "category": category,
        "kind": kind or "",
        "attempts": len(uses),
        "sessions": count_sessions(failures),
        "projects": len({repository_of(use.project) for use in uses}),
        "saving": Loss(**add_up(failures)),
        "calls": [use.id for use in reversed(uses)],
    }


def _token(lesson: Lesson) -> str | None:
    """The message may name a parameter where the edit knows the flag, or the other way round."""
    if lesson.cause.type is not CauseType.OPERATION:
        return None
    for edit in lesson.edits[:1]:
        if edit.kind in (EditKind.NAME, EditKind.TO_FLAG):
            return edit.old
        if edit.kind is EditKind.ADD and lesson.cause.kind == Misuse.MISSING_ARGUMENT:
            return (
                lesson.cause.subject
                if is_flag(lesson.cause.subject)
                else edit.new or lesson.cause.subject
            )
    return lesson.cause.subject


def _target(edit: Edit, action: Action) -> str | None:
    if edit.kind is EditKind.ADD and action is Action.DEFAULT:
        return None if edit.value in (VALUE, *SHAPES) else edit.value
    return (
        f"{edit.new}={edit.value}"
        if edit.kind is EditKind.VARIABLE and edit.value
        else edit.new or None
    )


def _worked(lesson: Lesson, example: Failure) -> str:
    steps = [
        (e.value or e.new).removesuffix(" &&")
        for e in lesson.edits
        if e.kind in (EditKind.STEP, EditKind.LOOK_UP)
    ]
    return " && ".join(steps) or example.recovery.fix


def _source(failures: Sequence[Failure]) -> Source | None:
    shown = [each.recovery.taught_by for each in failures if each.recovery.taught_by]
    for command, count in Counter(command for _, command, _ in shown).most_common(1):
        id, _, line = next(each for each in reversed(shown) if each[1] == command)
        return Source(command=command, line=line, id=id, failures=count)
    return None
