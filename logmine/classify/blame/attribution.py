"""Decide which command of a line printed each message.

A command that may have given the line its failing status can own any message. Any other command
is presumed healthy, and error text near it counts as content unless `masked.py` finds otherwise.
"""

from msgspec import Struct
from msgspec.structs import replace

from logmine.classify.blame.masked import is_earlier_content, shows_failure
from logmine.classify.blame.scores import (
    MENTIONED,
    NAMED,
    PLACED,
    SUSPECTED,
    TIED,
    UNFIT,
    best_layer,
    programs_named,
)
from logmine.classify.causes.evidence import GROUP_HELP, synopsis_in, word_after_group
from logmine.classify.causes.tokens import BARE_USAGE, is_stray
from logmine.classify.line.commands import Command
from logmine.classify.line.run import Run
from logmine.classify.rules.hits import Hit
from logmine.classify.rules.schema import RANKS, Tier
from logmine.classify.wording.misuse import is_about_state
from logmine.records.verdict import Category, Kind, Misuse


class Attribution(Struct, frozen=True, gc=False):
    """A message, with the commands that fit it best: usually one."""

    hit: Hit
    commands: tuple[Command, ...]
    layer: int  # which wrapper of the first command complained; -1 is the program itself
    score: int


def attribute_hits(hits: list[Hit], run: Run) -> list[Attribution]:
    """One attribution for each line that shows a failure, the most informative first."""
    has_wrappers = any(command.wrappers for command in run.line.commands)
    attributions, ranks = [], dict[int, int]()
    for hit in sorted(hits, key=lambda hit: hit.rank):
        # On a line that an earlier tier explains, a rule can only add that a wrapper spoke.
        is_needed = has_wrappers or hit.rank <= ranks.get(hit.offset, hit.rank)
        if is_needed and (found := _attribute(hit, run)):
            attributions.append(found)
            ranks[hit.offset] = hit.rank
    attributions.sort(key=_preference)
    by_line: dict[int, Attribution] = {}
    for found in attributions:
        best = by_line.setdefault(found.hit.offset, found)
        if best.layer < 0 <= found.layer and best.score < TIED and best.commands == found.commands:
            by_line[found.hit.offset] = replace(best, layer=found.layer)  # a wrapper's own words
    return sorted(by_line.values(), key=_precedence)


def _preference(found: Attribution) -> tuple[int, bool, int, bool]:
    """Of the rules that match one line, take the earlier tier and then the narrower rule."""
    rule = found.hit.rule
    return found.hit.rank, not rule.command, -(found.score // TIED), not rule.programs


def _precedence(found: Attribution) -> tuple[bool, int, int, int]:
    hit, category, exact = found.hit, found.hit.rule.category, RANKS[Tier.EXACT]
    # A command that never started, or a utility's own named complaint, shows where the line
    # stopped. Any other message may be mere content, such as a line of a log.
    is_open = found.score < NAMED or not (
        category is Category.SHELL or found.commands[0].has("@utility")
    )
    rejects_a_typed_word = found.score >= TIED and "token" in hit.captures
    if category is Category.INTERFACE and rejects_a_typed_word and hit.rank > exact:
        return is_open, exact, 1, hit.offset
    # "The script failed" and a usage text say less than any other message of their tier.
    says_little = hit.rule.kind == Kind.SCRIPT_FAILED or hit.rule.id == BARE_USAGE
    return is_open, hit.rank, 2 * says_little, hit.offset


def _rejects_other_text(hit: Hit, run: Run) -> bool:
    """Whether the rejected word comes from elsewhere, such as a file that the program read."""
    return "token" in hit.captures and all(
        is_stray(hit, command.layers[0]) for command in run.line.commands
    )


def _attribute_help(hit: Hit, run: Run) -> Attribution | None:
    """A group's help is a complaint, unless some command of the line asked for it."""
    placed = run.placed_at(hit.offset)
    words = [(word, c) for c in placed if (word := word_after_group(c, run.data)) is not None]
    if not words or not all(word for word, _ in words):
        return None
    word, command = words[0]
    hit = replace(hit, line=synopsis_in(run.data), captures={"token": word})
    return Attribution(hit, (command,), -1, NAMED + TIED)


def _attribute(hit: Hit, run: Run) -> Attribution | None:
    if hit.rule.is_bare_finding and any(command.shows_content for command in run.line.commands):
        return None
    if hit.rule.id in GROUP_HELP:
        return _attribute_help(hit, run)
    named = programs_named(hit, run.data)
    is_a_utilitys = any(c.program in named and c.has("@utility") for c in run.line.commands)
    fits: list[tuple[int, int, Command]] = []
    for command in run.line.commands:
        score, layer = best_layer(hit, named, command, run.line.book)
        if score == UNFIT or (is_a_utilitys and score < NAMED and not command.has("@runner")):
            continue
        suspected = command.step in run.suspects
        if suspected and score < MENTIONED and is_earlier_content(hit, command, run):
            continue
        if suspected or shows_failure(hit, score, command, run):
            score += PLACED * (hit.offset in run.regions[command.step]) + SUSPECTED * suspected
            fits.append((score, layer, command))
    if not fits:
        return None
    is_loose = hit.rule.loose and hit.rule.id in run.line.book.built_in
    is_misuse = hit.rule.category is Category.INTERFACE and hit.rule.kind != Misuse.NEEDS_TERMINAL
    if is_loose and is_misuse and (is_about_state(hit.line) or _rejects_other_text(hit, run)):
        return None
    best, layer, _ = max(fits, key=lambda fit: fit[0])
    fittest = tuple(command for score, _, command in fits if score == best)
    return Attribution(hit, fittest, layer, best)
