"""Tell when `grep`, `test` and their like cannot be what stopped a line."""

from __future__ import annotations

import re

from logmine.classify.plan import Actor
from logmine.classify.scene import Scene
from logmine.shell.flow import BACKGROUND, REPEATED

_MUTE_ON_NO = frozenset(("grep", "egrep", "fgrep", "rg", "ag", "pgrep", "test", "[", "[["))
_LOCATORS = frozenset(("which", "command"))
_MUTE = frozenset(("cd", "export", "set", "unset", "sleep", "mkdir", "touch"))
_TALKATIVE = re.compile(r"-|-\w*[vx]\w*|--verbose|xtrace")
_PRINTS_ON_NO = re.compile(r"-[a-zA-Z]*[cL]|--(?:count|files-without|stats|json|passthr)")


def has_said_yes(actor: Actor, scene: Scene) -> bool:
    """Its no is silence, so text that no earlier command can have printed shows that it went on."""
    program = actor.identity.program
    earlier = scene.just_before(actor)
    has_jobs = any(other.command.setting & BACKGROUND for other in scene.plan.actors)
    if has_jobs or actor.command.setting & REPEATED or not all(map(_is_mute, earlier)):
        return False
    text = scene.data[scene.regions[actor.step].start :].strip()
    if program in _LOCATORS:
        return text.startswith(b"/") and sum(word[:1] != "-" for word in actor.argv[1:]) == 1
    if program not in _MUTE_ON_NO or any(map(_PRINTS_ON_NO.match, actor.argv[1:])):
        return False
    return bool(text) and not text.startswith((f"{program}: ".encode(), b"bash: ", b"zsh: "))


def _is_mute(actor: Actor) -> bool:
    return actor.identity.program in _MUTE and not any(map(_TALKATIVE.fullmatch, actor.argv))
