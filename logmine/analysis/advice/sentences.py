"""A remedy in our own words. Logged text enters only as short words that agents typed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from logmine.analysis.advice.plain_words import is_plain
from logmine.analysis.advice.votes import Vote, with_alternatives
from logmine.records.follow_up import NO_PATH, TROUBLE_IN, Failure
from logmine.records.remedy import Action
from logmine.records.verdict import Category, Kind

WRONG_FOLDER = (
    "Relative paths fail when the shell is in another folder than expected, as after an earlier"
    " `cd`. Use absolute paths, or start the line with `cd` to an absolute path."
)
_MOST_NAMED = 3
_UNTOLD = (Kind.UNCLASSIFIED, Kind.UNSPECIFIED, Kind.EXIT_CODE, Kind.NO_MESSAGE)
_OWN_FAULT = "The fault is in the tool itself: mend it."
_UNREACHABLE = "Check that the service is up, and that this machine can reach it."
# What to do where no remedy is known, by kind or else by category.
_NEXT_STEPS: dict[str | None, str] = {
    Kind.CRASH: _OWN_FAULT,
    Kind.TOOL_FAULT: _OWN_FAULT,
    Kind.NOT_FOUND: "Agents ask for something that is not there: they should look it up first.",
    Kind.COMMAND_NOT_FOUND: "Install what is missing, or tell agents what to use instead.",
    Kind.PERMISSION_DENIED: "Check who owns it, and what the agent's shell may do.",
    **dict.fromkeys((Kind.CONNECTION, "dns", "server_error"), _UNREACHABLE),
    "tls": "Check the certificates that this machine trusts, and any proxy or sandbox on the way.",
    Category.INTERFACE: "Accept the call, or say in the message what to send instead.",
    Category.LOGIC: "Tell agents what must be so before they call it.",
    Category.API: "The service does not serve this request: find out why from the message.",
    Category.AUTH: "Give the agent the credentials or rights that it needs, or another way.",
    Category.SHELL: "The shell cannot run the line as agents write it.",
    Category.OTHER: "No retry shows a way round it: find the cause from the message.",
}


def either(texts: Sequence[str]) -> str:
    """Code spans, joined by "or". Each text must be plain."""
    *others, last = [f"`{text}`" for text in texts]
    return f"{', '.join(others)} or {last}" if others else last


def commands(failures: Sequence[Failure]) -> str:
    labels = [label for label, _ in Counter(f.follow_up.label for f in failures).most_common()]
    plain = list(filter(is_plain, labels))
    if plain == labels and len(labels) <= _MOST_NAMED:
        return either(labels)
    return f"a command such as `{plain[0]}`" if plain else "a command"


def why(failures: Sequence[Failure]) -> str:
    """The kind, which is a rule's word and no logged text."""
    kind = Counter(each.use.kind for each in failures).most_common(1)[0][0]
    return "" if not kind or kind in _UNTOLD else f" ({kind.replace('_', ' ')})"


def if_it_fails(failures: Sequence[Failure]) -> str:
    return f"If {commands(failures)} fails{why(failures)}"


def it_can_fail(failures: Sequence[Failure]) -> str:
    return f"{_capitalised(commands(failures))} can fail{why(failures)}."


def rewritten(failures: Sequence[Failure]) -> str:
    return (
        f"A hook or alias runs another program in place of {commands(failures)}, and that program"
        " rejects what agents type. Update it, or keep the hook from rewriting such calls."
    )


def seen_to_work(vote: Vote, votes: Sequence[Vote]) -> str:
    """What an agent should do, for a remedy that agents have tried."""
    remedy, failures = vote.remedy, vote.failures
    use, when = failures[-1].use, if_it_fails(failures)
    new, old = either(with_alternatives(vote, votes)), either([remedy.old])
    match remedy.action:
        case Action.PREPARE if not use.failed:
            return f"Run {new} before {commands(failures)}."
        case Action.PREPARE if use.tool_type.has_parameters:
            return f"{when}, call {new}{' on the same file' if use.target else ''} and try again."
        case Action.PREPARE:
            return f"{when}, run {new} and try again."
        case Action.LOOK_UP:
            return f"Do not guess names for {commands(failures)}: look them up with {new}."
        case Action.ADD if remedy.old:
            return f"With {commands(failures)}, use {new} instead of {old}."
        case Action.ADD:
            return f"{when}, add {new}."
        case Action.FOLLOW_MESSAGE:
            return f"{when}, use {new}, as its message says."
        case Action.DROP:
            return f"{when}, leave out {old}."
        case Action.SUBSTITUTE if use.kind == Kind.COMMAND_NOT_FOUND:
            return f"{old} is not found: use {new}."
        case Action.SUBSTITUTE if use.category is Category.INTERFACE or not use.failed:
            return f"Use {new} instead of {old}."
        case Action.SUBSTITUTE:
            return f"If {old} fails{why(failures)}, use {new} instead."
        case Action.CORRECT_PATH:
            return f"{old} is not found: the path is {new}."
        case Action.CHANGE_FOLDER:
            return WRONG_FOLDER
        case Action.QUOTE:
            return f"{when}, quote the word that the shell complains of."
        case _:
            return (
                f"{when}, {f'wait with {new}, then ' if remedy.new else ''}run it again unchanged."
            )


def retry_itself(vote: Vote) -> str:
    wait = " after a wait (`sleep`)" if vote.remedy.new else ""
    return (
        f"When {commands(vote.failures)} fails{why(vote.failures)}, the same call works{wait}."
        " Let the tool retry by itself, where that is safe."
    )


def without_remedy(failures: Sequence[Failure]) -> str:
    use, follow_up = failures[-1].use, failures[-1].follow_up
    path = follow_up.cause.removeprefix(NO_PATH)
    if path != follow_up.cause and is_plain(path):
        return (
            f"Agents keep looking for `{path}` and do not find it."
            " Create it, or correct whatever sends them there."
        )
    folder = follow_up.cause.removeprefix(TROUBLE_IN)
    if folder != follow_up.cause and any(folder in (f.use.command or "") for f in failures):
        return f"Commands keep failing on files in `{folder}`. Check that folder, and who owns it."
    step = _NEXT_STEPS.get(use.kind) or _NEXT_STEPS[use.category]
    if use.kind == Kind.COMMAND_NOT_FOUND and is_plain(follow_up.subject):
        return f"`{follow_up.subject}` is not found. {step}"
    if use.kind == Kind.NOT_FOUND and not follow_up.subject:  # it is nothing that they typed
        step = _NEXT_STEPS[Category.OTHER]
    if use.kind == Kind.TIMEOUT and use.category is Category.API:
        step = _UNREACHABLE
    return f"{_capitalised(commands(failures))} keeps failing{why(failures)}. {step}"


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
