"""Work out what each step of a flow can have done, given what is known of the run."""

from collections.abc import Sequence

from msgspec import Struct

from logmine.shell.flow import Flow

# What a step, or the whole line, may have done. The bits combine.
SUCCEEDS = 1
FAILS = 2
SKIPPED = 4
RUNS = SUCCEEDS | FAILS
ANYTHING = RUNS | SKIPPED


class Paths(Struct, frozen=True, gc=False):
    fates: list[int]  # what each step does on at least one path that fits
    deciders: list[int]  # the steps whose failure is the last thing to happen on such a path


def trace(flow: Flow, allowed: Sequence[int], ending: int) -> Paths | None:
    """Keep the fates of each step that lie on a path through the flow; None if no path fits."""
    size = len(allowed)
    # A jump may not pass over a step that is known to have run.
    horizon = [size + 1] * (size + 1)
    for step in range(size - 1, -1, -1):
        horizon[step] = horizon[step + 1] if allowed[step] & SKIPPED else step

    exits = [0] * size + [ending & SUCCEEDS, ending & FAILS]
    ends_badly = [False] * size + [False, True]
    for step in range(size - 1, -1, -1):
        success, failure = flow.on_success[step], flow.on_failure[step]
        limit = horizon[step + 1]
        exits[step] = allowed[step] & (
            (SUCCEEDS if success <= limit and exits[success] else 0)
            | (FAILS if failure <= limit and exits[failure] else 0)
        )
        if flow.commands[step] is None:
            ends_badly[step] = ends_badly[failure]
    if flow.entry > horizon[0] or not exits[flow.entry]:
        return None

    fates, deciders = [], []
    reached = {flow.entry}
    furthest = flow.entry
    for step in range(size):
        fate = exits[step] if step in reached else 0
        fates.append(fate | (SKIPPED if furthest > step else 0))
        if fate & SUCCEEDS:
            reached.add(flow.on_success[step])
            furthest = max(furthest, flow.on_success[step])
        if fate & FAILS:
            reached.add(flow.on_failure[step])
            furthest = max(furthest, flow.on_failure[step])
            if flow.commands[step] and ends_badly[flow.on_failure[step]]:
                deciders.append(step)
    return Paths(fates, deciders)
