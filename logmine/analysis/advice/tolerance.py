"""A change that makes a tool accept what agents type, as its author reads it."""

from __future__ import annotations

import re
from itertools import pairwise

from msgspec.structs import replace

from logmine.analysis.advice.choices import Choice
from logmine.analysis.advice.correction import Correction
from logmine.analysis.advice.episodes import count_fixes, shortest
from logmine.analysis.advice.parameter_wording import wording_of
from logmine.analysis.advice.plain_words import is_plain, were_typed
from logmine.analysis.advice.suggestion import MISSING, Basis, Suggestion, facts_of
from logmine.analysis.advice.tolerance_notes import flag_wanted, note_on
from logmine.analysis.retries.attempts import Attempt, Goal
from logmine.analysis.retries.prompts import bypassed_command
from logmine.grammar.vocabulary import is_known_verb, is_noun, is_switch, parts_of
from logmine.grammar.words import (
    NUMBER,
    PATH,
    SHAPES,
    TEXT,
    VALUE,
    is_flag,
    positionals_of,
    shape_of,
)
from logmine.records.follow_up import Failure
from logmine.records.remedy import Action
from logmine.records.verdict import Actor, Misuse

_ACCEPT_THE_CALL = "accept the call that the evidence shows"
_CHOICES = re.compile(r"(?i)\b(?:available|one of|choose from|(?:possible|valid) values)\b(.*)")


def suggestion_of(choice: Choice) -> Suggestion:
    operation, correction, action = choice.operation, choice.correction, choice.correction.action
    failures = [Failure(each.failure, each.follow_up) for each in choice.episodes]
    example = shortest(choice.witnesses)
    fix = None if example.worked_unchanged else example.fix
    token = correction.token or operation.token
    confirmed = 0 if action in MISSING else count_fixes(choice.witnesses)
    change = _phrase(correction, example.goal, operation.subcommand, token)
    uses = [example.failure, *([fix.use] if fix else [])]
    named = token, example.goal.flag, operation.subcommand, operation.tool
    is_typed = were_typed(named, uses) and is_plain(correction.target or VALUE)
    suggestion = Suggestion(
        **facts_of(failures),
        action=action,
        subcommand=operation.subcommand,
        token=token,
        target=correction.target,
        change=change,
        task=change if is_typed and (fix or not correction.target) else _ACCEPT_THE_CALL,
        actor=Actor.TOOL,
        basis=Basis.RETRY if confirmed else Basis.MESSAGE,
        confirmed=confirmed,
        tried=confirmed,
        typed=example.goal.attempt.text,
        message=example.failure.evidence,
        worked=_as_typed(fix, example.bypass) if fix else None,
        usage=_usage(fix, correction, example.goal) if fix and fix.use.argv else None,
        worked_since=choice.is_made,
        agent_note=None,
    )
    if example.failure.tool_type.has_parameters and operation.kind != Misuse.UNKNOWN_SUBCOMMAND:
        change, note, is_typed = wording_of(choice)
        task, note = (change, note) if is_typed else (_ACCEPT_THE_CALL, None)
        return replace(suggestion, change=change, task=task, agent_note=note)
    note = note_on(suggestion, exists=choice.worked_ever) if fix and is_typed else None
    return replace(suggestion, agent_note=note)


def _as_typed(fix: Attempt, bypass: str | None) -> str:
    return bypassed_command(fix.use, fix.words) if bypass else fix.text


def _usage(fix: Attempt, correction: Correction, goal: Goal) -> str:
    """Only the tool's own words stay, and only the flags that bear on the correction."""
    is_renaming = correction.action in (Action.ALIAS, Action.NORMALIZE)
    choices = _CHOICES.search(goal.attempt.use.evidence or "")
    names = {
        *((correction.target or "").split() if is_renaming else ()),
        *(re.findall(r"[\w-]+", choices[1]) if choices else ()),
        *([goal.token] if goal.kind == Misuse.UNKNOWN_SUBCOMMAND and goal.token.isalpha() else ()),
    }
    flags = {*names, goal.token, goal.flag}
    if correction.action in (*MISSING, Action.DEFAULT, Action.NON_INTERACTIVE):
        flags |= fix.flags - goal.attempt.flags
    path = list(fix.path)
    words = []
    for before, word in pairwise(["", *fix.words]):
        if path[:1] == [word]:
            words.append(path.pop(0))
        elif word.startswith("-") and " " not in word:
            words += [word] if word in flags else []
        elif is_flag(before) and before not in flags and _is_value_of(before, word, goal):
            continue
        else:
            is_verb = before in fix.path and is_known_verb(word)
            words.append(word if word in names or is_verb else _placeholder(word))
    return " ".join(words)


def _is_value_of(flag: str, word: str, goal: Goal) -> bool:
    if is_noun(flag):
        return True
    is_positional = word == goal.value or word in positionals_of(goal.attempt.arguments)
    is_named_thing = shape_of(word) in SHAPES - {NUMBER}
    return not is_positional and not (is_named_thing and (is_switch(flag) or len(flag) == 2))


def _placeholder(word: str) -> str:
    shape = shape_of(word)
    is_name = shape == PATH and "." not in word and word[0].isalpha()  # such as a branch's
    return shape if shape in SHAPES and not is_name else VALUE


def _phrase(correction: Correction, goal: Goal, subcommand: str, token: str) -> str:
    target = correction.target
    typed = " ".join(filter(None, [subcommand, goal.flag, token]))
    of_command = f" of {subcommand}" if subcommand else ""
    match correction.action:
        case Action.ALIAS if target in goal.attempt.words:  # `issue view`, then `view`
            return f"accept {typed} {target} as an alias of {target}"
        case Action.ALIAS:
            return f"accept {typed} as an alias of {target}"
        case Action.NAMED_FLAG:
            return f"accept {typed} in place of the positional argument"
        case Action.REORDER:
            what = typed if is_flag(token) else f"the arguments{of_command}"
            return f"accept {what} in this order too"
        case Action.NORMALIZE if flag := flag_wanted(target):
            return f"accept the value of {f'{subcommand} {flag}'.strip()} as a positional argument"
        case Action.NORMALIZE:
            # `--format json` stands for `--json`, but `--format` with another value does not.
            is_spelt_out = goal.value and parts_of(goal.value) == parts_of(target or "")
            return f"accept {f'{typed} {goal.value}' if is_spelt_out else typed} as {target}"
        case Action.DEFAULT if goal.kind == Misuse.UNKNOWN_SUBCOMMAND:
            return f"run {target} when {token} is given no subcommand"
        case Action.DEFAULT:
            what = typed if is_flag(token) else f"the argument {token}".strip() + of_command
            return f"give {what} a default" + (f", such as {target}" if target else "")
        case Action.NON_INTERACTIVE:
            hint = f", as with {target}" if target else ""
            return f"let {subcommand or 'it'} run without a terminal{hint}"
        case Action.COMBINE:
            others = [
                f
                for f in sorted(goal.attempt.flags - {token})
                if f in (goal.attempt.use.evidence or "")
            ]
            named = " and ".join(filter(is_plain, others)) or "the other flags"
            return f"accept {typed or 'these flags'} together with {named}, and let one of them win"
        case Action.RESTORE:
            return f"accept {typed} everywhere: it worked in other calls, so versions may differ"
        case Action.IMPLEMENT if goal.kind == Misuse.UNKNOWN_FLAG and token == TEXT:
            return f"accept an argument{of_command} that starts with a dash"
        case Action.IMPLEMENT:
            is_name = (
                goal.kind in (Misuse.UNKNOWN_SUBCOMMAND, Misuse.UNKNOWN_FLAG)
                and token not in SHAPES
            )
            return f"{'implement' if is_name else 'accept'} {typed}"
    raise AssertionError(correction.action)
