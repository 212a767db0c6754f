"""Which part of a line's output is one command's own."""

from __future__ import annotations

from logmine.classify.plan import Actor
from logmine.classify.scene import Scene
from logmine.classify.stack_traces import Thrower, thrower
from logmine.shell.flow import DIVERTED, FED, PIPED

_PASSING_ON = frozenset(("head", "tail", "tee", "cat", "sort", "wc", "jq"))
_RUNNERS_OWN_LINES = 6
_LINES_OF_A_COMPLAINT = 2


def sole_speech(actor: Actor, scene: Scene) -> str:
    """The output at a command's place, or nothing if another may have printed there."""
    region = scene.regions[actor.step]
    for other in scene.plan.actors:
        passes_on = other.command.setting & FED and other.identity.program in _PASSING_ON
        is_mute = passes_on or _prints_nothing_new(other) or other.command.setting & DIVERTED
        if other is not actor and not is_mute and scene.regions[other.step] == region:
            return ""
    text = scene.data[region.start : region.stop].decode(errors="ignore").strip("\n")
    rest, _, last = text.rpartition("\n")
    status = scene.landmarks.statuses.get(actor.step)
    return rest if status is not None and str(status) in last else text  # from `echo "exit: $?"`


def _prints_nothing_new(actor: Actor) -> bool:
    is_echo = actor.identity.program in ("echo", "printf") and not actor.command.setting & PIPED
    has_variable = any("$" in word.replace("$?", "") for word in actor.argv)
    return actor.has("@plumbing") and not (is_echo and has_variable)


def speech_around(evidence: str, actor: Actor, scene: Scene) -> str:
    """As much as can be told to go with a line that the command printed."""
    text = sole_speech(actor, scene)
    if evidence in text:
        return text
    start = scene.data.find(evidence.encode())
    lines = scene.data[start:].split(b"\n", _LINES_OF_A_COMPLAINT)[:_LINES_OF_A_COMPLAINT]
    return evidence if start < 0 else b"\n".join(lines).decode(errors="ignore")


def speaks_for_its_subject(actor: Actor, text: str) -> bool:
    """What a runner prints is about the code it ran, unless it stopped at once or itself threw."""
    if not actor.has("@runner"):
        return False
    if actor.has("@interpreter") or actor.identity.subcommand == "run":
        return True
    if thrower(text.encode(), actor.identity.program) is Thrower.PROGRAM:
        return False
    return text.count("\n") >= _RUNNERS_OWN_LINES or text.startswith((">", "$", "FAIL"))
