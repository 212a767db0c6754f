"""logmine's hook in the text of Claude Code's settings."""

import json
import shlex
from collections.abc import Collection
from typing import Any

from logmine.installation.json_text import with_added, without

Hook = dict[str, Any]  # a `command` with its `args`, or without them a line for a shell

HOOK_MODULE = "logmine.hook"
_HOOKS, _EVENT = "hooks", "SessionEnd"


def check(text: str) -> None:
    """Raise ValueError, with the cause, unless the settings have room for a hook."""
    settings = json.loads(text)
    if not isinstance(settings, dict):
        raise ValueError("it is not a JSON object")
    if not isinstance(hooks := settings.get(_HOOKS, {}), dict):
        raise ValueError(f'"{_HOOKS}" is not an object')
    if not isinstance(hooks.get(_EVENT, []), list):
        raise ValueError(f'"{_EVENT}" is not a list')


def disables_hooks(text: str) -> bool:
    return json.loads(text).get("disableAllHooks") is True


def missing_keys(text: str) -> list[str]:
    """Those that `with_hook` must add on the way to the hook."""
    settings = json.loads(text)
    if _HOOKS not in settings:
        return [_HOOKS, _EVENT]
    return [] if _EVENT in settings[_HOOKS] else [_EVENT]


def as_line(hook: Hook) -> str:
    match hook:
        case {"command": command, "args": [*arguments]}:
            return shlex.join(map(str, [command, *arguments]))
    return str(hook.get("command"))


def with_hook(text: str, hook: Hook) -> str:
    found = [(each.get("command"), each.get("args")) for each in own_hooks(text).values()]
    if found == [(hook["command"], hook.get("args"))]:
        return text
    text = without_hook(text, added_keys=())  # an earlier one, for another Python or store
    missing = missing_keys(text)
    if _HOOKS in missing:
        text = with_added(text, [], {}, key=_HOOKS)
    if _EVENT in missing:
        text = with_added(text, [_HOOKS], [], key=_EVENT)
    return with_added(text, [_HOOKS, _EVENT], {_HOOKS: [{"type": "command", **hook}]})


def without_hook(text: str, added_keys: Collection[str]) -> str:
    """The keys that were added for the hook go too, unless they hold something else by now."""
    for group, index in reversed(own_hooks(text)):
        place = (_HOOKS, _EVENT, group)
        is_alone = len(_groups(text)[group][_HOOKS]) == 1
        text = without(text, place if is_alone else (*place, _HOOKS, index))
    if _EVENT in added_keys and json.loads(text).get(_HOOKS, {}).get(_EVENT) == []:
        text = without(text, [_HOOKS, _EVENT])
    if _HOOKS in added_keys and json.loads(text).get(_HOOKS) == {}:
        text = without(text, [_HOOKS])
    return text


def _groups(text: str) -> list[Any]:
    return list(json.loads(text).get(_HOOKS, {}).get(_EVENT, []))


def own_hooks(text: str) -> dict[tuple[int, int], Hook]:
    """Each by the number of its group, and its number in that."""
    found = {}
    for group, content in enumerate(_groups(text)):
        match content:
            case {"hooks": [*hooks]}:
                for index, hook in enumerate(hooks):
                    if isinstance(hook, dict) and f" -m {HOOK_MODULE} " in as_line(hook):
                        found[group, index] = hook
    return found
