"""Many sessions' uses of a made-up CLI, for the tests of rates and comparisons."""

from datetime import timedelta
from itertools import count

from hypothesis import strategies as st
from msgspec.structs import replace

from logmine.analysis.compare.comparison import Split, compare_uses
from tests.analysis.stored import stored
from tests.builder import START, use

SPLIT = START + timedelta(days=30)
_numbers = count()


def crowd(day, sessions, calls, errors, **fields):
    """Sessions of `calls` calls on a day counted from the split. The first `errors` fail."""
    fields = {"subcommand": "list", "model": "model-a", "project": "/home/dev/app"} | fields
    return [
        use(
            "tix list",
            "logic" if call < errors else None,
            session_id=session,
            started_at=SPLIT + timedelta(days=day, seconds=call),
            **fields,
        )
        for session in [f"crowd{next(_numbers)}" for _ in range(sessions)]
        for call in range(calls)
    ]


def on_day(day, *uses):
    start = SPLIT + timedelta(days=day)
    return [replace(each, started_at=start + timedelta(seconds=n)) for n, each in enumerate(uses)]


def in_order(*groups):
    uses = [each for group in groups for each in group]
    return sorted(uses, key=lambda each: (each.started_at is None, each.started_at))


def compared(*groups, scope=None, **options):
    return compare_uses(
        "tix", stored(in_order(*groups), scope), Split(at=SPLIT), **options
    ).comparison


def _any_use(judgement, subcommand, session, day, model, masked):
    outcome, category = judgement
    return use(
        f"tix {subcommand} --all",
        category,
        outcome=outcome,
        subcommand=subcommand,
        session_id=session,
        model=model,
        masked=masked and category is not None,
        started_at=None if day is None else SPLIT + timedelta(days=day),
        **({"kind": "unknown_flag", "token": "--all"} if category == "interface" else {}),
    )


_JUDGEMENTS = [
    *((outcome, None) for outcome in ("ok", "not_run", "unknown")),
    *(("error", category) for category in ("interface", "logic", "workload", "other")),
]
any_uses = st.lists(
    st.builds(
        _any_use,
        st.sampled_from(_JUDGEMENTS),
        st.sampled_from(["", "list", "view"]),
        st.sampled_from("abcd"),
        st.none() | st.integers(-900, 900),
        st.sampled_from([None, "model-a", "model-b"]),
        st.booleans(),
    ),
    max_size=20,
).map(in_order)

any_sessions = st.lists(
    st.integers(1, 400).flatmap(lambda calls: st.tuples(st.just(calls), st.integers(0, calls))),
    min_size=1,
    max_size=12,
)
