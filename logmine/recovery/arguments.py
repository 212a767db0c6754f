"""How the arguments of two attempts differ, for a command line and for named parameters alike."""

import json
from collections.abc import Iterator
from typing import Any

from logmine.grammar.parameters import conversion, path_named, says_the_same, type_of
from logmine.grammar.vocabulary import (
    are_akin,
    are_opposed,
    is_initial,
    is_noun,
    is_switch,
    is_usual_switch,
    names_other_data,
    parts_of,
    reads,
)
from logmine.grammar.words import (
    ID,
    NUMBER,
    PATH,
    SHAPES,
    TEXT,
    URL,
    VALUE,
    is_flag,
    is_same_value,
    items_of,
    positionals_of,
    shape_of,
    split_at_subcommand,
)
from logmine.records.arguments import omitted
from logmine.records.recovery import Edit, EditKind, Link
from logmine.records.verdict import Misuse
from logmine.recovery.attempts import Attempt


class _OtherJob(Exception):
    """The later attempt is about something else."""


def argument_edits(failed: Attempt, later: Attempt, token: str, misuse: str) -> list[Edit] | None:
    """An edit has a link only if it mends the `token` that was at fault."""
    if failed.words == later.words and failed.named == later.named and failed.path == later.path:
        return [] if failed.operands == later.operands else None
    try:
        return list(_Difference(failed, later, token, misuse).edits())
    except _OtherJob:
        return None


class _Difference:
    """Each edit uses up the words that it explains, so that the next sees only the rest."""

    def __init__(self, failed: Attempt, later: Attempt, token: str, misuse: str) -> None:
        self.failed, self.later, self.misuse = failed, later, misuse
        self.token = path_named(token, failed.named | later.named) or token
        self.lost, self.new = [], [*(later.operands if later.argv else later.path)]
        for word in failed.operands if failed.argv else failed.path:
            same = word if word in self.new else None
            if same is None and word != token:
                same = next((each for each in self.new if is_same_value(word, each)), None)
            self.lost.append(word) if same is None else self.new.remove(same)
        self.dropped, self.added = (
            [name for name, value in one.items() if name not in other and type(value) is not dict]
            for one, other in ((failed.named, later.named), (later.named, failed.named))
        )
        self.dropped.sort(key=lambda name: name != self.token)
        self.added.sort(key=lambda name: name != self.token)

    def edits(self) -> Iterator[Edit]:
        if self._is_reordered():
            yield Edit(EditKind.ORDER, self.token, link=Link.SURE)
        yield from map(self._instead_of_name, self.dropped)
        yield from self._verb()
        while self.lost:
            yield self._instead_of_word(self.token if self.token in self.lost else self.lost[0])
        yield from map(self._addition, self.added)
        operands = [word for word in positionals_of(self.later.words) if word in self.new]
        for word in self.new:
            is_wanted = self.misuse == Misuse.MISSING_ARGUMENT and not is_flag(self.token)
            is_wanted = is_wanted and operands == [word]
            yield Edit(EditKind.ADD, value=word, link=Link.LIKELY if is_wanted else Link.NONE)
        if not self.failed.argv:
            yield from self._parameter_values()

    def _is_reordered(self) -> bool:
        failed, later = self.failed, self.later
        if not self.misuse or self.lost or self.dropped:
            return False
        if self.token in failed.named:  # a global flag, moved to the other side of the subcommand
            sides = (
                split_at_subcommand(e.words, " ".join(failed.path))[0] for e in (failed, later)
            )
            return len({self.token in leading for leading in sides}) > 1
        before, after = positionals_of(failed.words), positionals_of(later.words)
        return before != after and sorted(before) == sorted(after)

    def _instead_of_name(self, old: str) -> Edit:
        failed, value = self.failed, _value_of(self.failed, old)
        is_at_fault = bool(self.misuse) and (
            old == self.token
            or (not failed.argv and (self._is_added(self.token) or old in failed.call.output))
        )
        if value == self.token and f"--{value}" in self.added:
            return Edit(EditKind.DROP, old)  # `--state all`, then `--all`: it is about the value
        for new in sorted(self.added, key=lambda new: not are_akin(old, new)):
            target, link = self._as_other_name(old, value, new)
            if target:
                self.added.remove(new)
                self._use_up(value, _value_of(self.later, new))
                is_spelt_out = value and parts_of(str(value)) == parts_of(target)
                link = link if is_at_fault else Link.NONE
                return Edit(EditKind.NAME, old, target, str(value) if is_spelt_out else "", link)
        if is_at_fault and (verb := old.removeprefix("--")) in self.new:
            self.new.remove(verb)
            return Edit(EditKind.NAME, old, verb, link=Link.SURE)
        if (
            is_at_fault
            and failed.argv
            and value not in (None, *self.lost)
            and self._takes(old, value)
        ):
            return Edit(EditKind.TO_OPERAND, old, link=Link.SURE)
        self._use_up(value, None)
        is_blank = is_at_fault and not failed.argv and value in (None, "")
        return Edit(EditKind.DROP, old, link=Link.SURE if is_blank else Link.NONE)

    def _is_added(self, token: str) -> bool:
        return not token or any(f"{name}.".startswith(f"{token}.") for name in self.added)

    def _as_other_name(self, old: str, value: Any, new: str) -> tuple[str, Link]:
        """What stands for the old name, if the new one does."""
        other, is_command = _value_of(self.later, new), bool(self.failed.argv)
        is_akin = are_akin(old, new) or is_initial(old, new)
        if is_command and value is None and other not in self.new:
            other = None  # the word after it was there before, so it is no value of this flag
        if is_akin and (
            (value is None) == (other is None) if is_command else _may_be(value, other)
        ):
            return new, Link.SURE
        if is_command and value is None and other in self.new and are_akin(old, other):
            return f"{new} {other}", Link.SURE  # `--json`, then `--format json`
        if is_command and (word := self.failed.named[old]) and parts_of(word) == parts_of(new):
            self._use_up(word, None)
            return new, Link.SURE  # and the other way round
        if value is not None and other is not None and type(value) is not bool:
            if says_the_same(value, other) and not (is_command and len(old) == len(new) == 2):
                return new, Link.LIKELY
            if _may_be(value, other) and not is_command:
                return new, Link.LIKELY
        # Two well-known switches are no synonyms: `--name-only` after `--stat` is a makeshift.
        is_swap = value is other is None and len(self.dropped) == len(self.added) == 1
        is_makeshift = is_usual_switch(new) or (is_usual_switch(old) and len(new) == 2)
        return new if is_swap and old == self.token and not is_makeshift else "", Link.NONE

    def _takes(self, flag: str, value: str) -> bool:
        """Tell a value made positional (`--title X` to `X`) from a dropped switch (`--fix X`)."""
        failed = self.failed
        is_named = any(are_akin(flag, word) for word in [*failed.path, *parts_of(value)[:1]])
        if is_noun(flag) or is_named or f"{flag}={value}" in failed.argv:
            return True
        if len(flag) == 2:
            return value == failed.words[-1] and shape_of(value) == TEXT
        return shape_of(value) != PATH and not any(map(reads, failed.path))

    def _verb(self) -> Iterator[Edit]:
        failed, later, token = self.failed, self.later, self.token
        is_unknown = self.misuse == Misuse.UNKNOWN_SUBCOMMAND
        if is_unknown and not failed.argv:
            token = "".join(failed.path)
        old = [word for word in self.lost if word in failed.path or (is_unknown and word == token)]
        new = [word for word in self.new if word in later.path]
        if is_unknown and not new and token in old:  # one line may not show where a path ends
            places = zip(failed.words, later.words, strict=False)
            new = [after for before, after in places if before == token and after in self.new]
        if not old and (not new or self.misuse == Misuse.MISSING_ARGUMENT):
            return
        self.lost = [word for word in self.lost if word not in old]
        self.new = [word for word in self.new if word not in new]
        path = [w for w in later.path if w in new or w == token or (not new and w in failed.words)]
        target = " ".join(path or new)
        is_respelt = sorted(parts_of(" ".join(old))) == sorted(parts_of(" ".join(new)))
        if is_unknown and not target and f"--{token}" in self.added:
            target = self.added.pop(self.added.index(f"--{token}"))
        elif not (self.misuse and is_respelt) and not (
            is_unknown and target and old in ([], [token])
        ):
            raise _OtherJob
        is_akin = is_respelt or not old or not new or target == failed.run.did_you_mean
        if is_akin or any(self._means_the_same(token, word) for word in new):
            yield Edit(EditKind.VERB, " ".join(old) or token, target, link=Link.SURE)
        elif (
            any(reads(parts_of(w)[0] if parts_of(w) else w) or are_opposed(token, w) for w in new)
            or self.lost
            or self.new
        ):
            raise _OtherJob  # an agent that gives up goes on to list or show something
        else:
            has_subject = len(failed.operands) > len(failed.path) + 1 or bool(failed.named)
            yield Edit(EditKind.VERB, token, target, link=Link.LIKELY if has_subject else Link.NONE)

    def _means_the_same(self, old: str, new: str) -> bool:
        """`show_user` and `get_user` do. `get_issue_comments` is narrower than `get_issue`."""
        if self.failed.argv:
            return are_akin(old, new)
        ones, others = parts_of(old), parts_of(new)
        return len(ones) == len(others) and all(map(are_akin, ones, others))

    def _instead_of_word(self, old: str) -> Edit:
        failed, later = self.failed, self.later
        self.lost.remove(old)
        flag = next((name for name in failed.named if old in _items(failed, name)), "")
        is_at_fault = old == self.token
        if not flag and not is_at_fault and shape_of(old) in (ID, NUMBER, URL):
            raise _OtherJob
        if is_at_fault and f"--{old}" in self.added:
            self.added.remove(f"--{old}")
            return Edit(EditKind.VALUE, old, f"--{old}", flag, Link.SURE)
        taken = [item for name in later.named for item in _items(later, name)]
        rivals = [w for w in self.new if (w in _items(later, flag) if flag else w not in taken)]
        rivals.sort(key=lambda new: not (are_akin(old, new) or new == failed.run.did_you_mean))
        if not rivals:
            return Edit(EditKind.DROP, old, value=flag)
        self.new.remove(rivals[0])
        link = _link_of_values(old, rivals[0]) if is_at_fault and self.misuse else None
        # Any format will do for a look, and in a list the agent may have asked for something else.
        is_loose = any(map(reads, failed.path)) or len(_items(failed, flag)) > 1
        if link is Link.LIKELY and is_loose and parts_of(old)[:1] != parts_of(rivals[0])[:1]:
            link = Link.NONE
        return Edit(EditKind.VALUE, old, "" if link is None else rivals[0], flag, link or Link.NONE)

    def _addition(self, name: str) -> Edit:
        value = _value_of(self.later, name)
        is_misplaced = self.misuse not in ("", Misuse.NEEDS_TERMINAL)
        if is_misplaced and value in positionals_of(self.failed.words):
            shape = shape_of(value) if shape_of(value) in SHAPES else VALUE
            return Edit(EditKind.TO_FLAG, shape, f"{name} {shape}", link=Link.LIKELY)
        self._use_up(None, value)
        is_named = are_akin(self.token, name) or is_initial(self.token, name) or name == self.token
        is_wanted = (
            self.misuse == Misuse.MISSING_ARGUMENT
            and not self.dropped
            and (is_named or (value is not None and len(self.added) == 1 and not self.new))
        )
        is_wanted = is_wanted or self.misuse == Misuse.NEEDS_TERMINAL
        text = (
            value
            if isinstance(value, str)
            else json.dumps(value, default=str) * (value is not None)
        )
        return Edit(EditKind.ADD, "", name, text, Link.LIKELY if is_wanted else Link.NONE)

    def _parameter_values(self) -> Iterator[Edit]:
        for name, old in self.failed.named.items():
            new = self.later.named.get(name, old)
            is_at_fault = self.misuse == Misuse.INVALID_VALUE and self.token in (name, "")
            if is_at_fault and (wanted := conversion(old, new)):
                yield Edit(EditKind.TYPE, type_of(old) or "", wanted, name, Link.SURE)
            elif is_at_fault and old != new and isinstance(old, str) and isinstance(new, str):
                link = _link_of_values(old, new)
                yield Edit(
                    EditKind.VALUE, old, "" if link is None else new, name, link or Link.NONE
                )
            elif type(old) is not dict and not _may_be(old, new) and not omitted(old):
                if (
                    old == self.failed.call.target
                    or shape_of(str(old)) in (ID, URL)
                    or parts_of(name)[-1:] == ["id"]
                ):
                    raise _OtherJob
                yield Edit(EditKind.VALUE, str(old), "", name)

    def _use_up(self, old: Any, new: Any) -> None:
        for value, words in ((old, self.lost), (new, self.new)):
            for item in items_of(value) if isinstance(value, str) and self.failed.argv else ():
                if item in words:
                    words.remove(item)


def _value_of(attempt: Attempt, name: str) -> Any:
    """In `view --comments T-1` the word after the flag is not its value; in `--id T-1` it is."""
    value = attempt.named.get(name)
    is_taken = not attempt.argv or not is_switch(name) or f"{name}={value}" in attempt.argv
    return value if is_taken and value not in attempt.path[:1] else None


def _items(attempt: Attempt, flag: str) -> list[str]:
    """A known switch, such as `--json`, can still take a list."""
    word = attempt.named.get(flag)
    is_value = isinstance(word, str) and ("," in word or _value_of(attempt, flag))
    return items_of(str(word)) if is_value else []


def _link_of_values(old: str, new: str) -> Link | None:
    """None unless both could be names of one choice, as an id, a date or a sentence could not."""
    is_name = new[:1].isalpha() and shape_of(new) == new and not new[-1].isdigit()
    is_rank = new.isdigit() and len(new) == 1  # `high`, then `2`
    if shape_of(old) in SHAPES or omitted(old) or not (is_name or is_rank):
        return None
    if are_opposed(old, new) or names_other_data(old, new):
        return None
    return Link.SURE if are_akin(old, new) else Link.LIKELY


def _may_be(old: object, new: object) -> bool:
    """Whether two values may be one. A text may be reworded; a name that became an id is not."""
    if ... in (old, new) or says_the_same(old, new):  # `...` was stored without its value
        return True
    if not (isinstance(old, str) and isinstance(new, str)):
        return False
    if omitted(old) or omitted(new):
        return all(omitted(text) or " " in text for text in (old, new))
    short, long = sorted((old, new), key=len)
    return is_same_value(old, new) or (len(short) > 3 and short.removeprefix("./") in long)
