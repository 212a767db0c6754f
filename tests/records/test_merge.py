from functools import reduce
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from logmine.readers.ending import Ending, ended
from logmine.records.call import BEFORE_GENERATIONS, Call, Origin, Reason, Status
from logmine.records.merge import as_read, merge

BLANK = Call(id="1", agent="a")
REQUEST = replace(BLANK, tool="Bash", shell="bash", command="ls", session_id="s2", started_at=5)
UNMARKED = replace(BLANK, status=Status.FAILED, reason=Reason.UNMARKED, output="no")

small = st.none() | st.integers(0, 1)
requests = st.just(BLANK) | st.builds(
    lambda **fields: replace(REQUEST, **fields),
    session_id=st.sampled_from(["", "s1", "s2"]),
    command=st.sampled_from([None, "a", "b"]),
    cwd=st.sampled_from([None, "", "/a", "/b"]),
    arguments=st.sampled_from([None, "", "{}", '{"a":1}']),
    model=st.sampled_from([None, "", "m"]),
    started_at=small,
    output_tokens=st.integers(0, 2),
    origin=st.sampled_from([Origin.LOG, *Origin]),
    request_generation=st.integers(0, 1),
)
results = st.builds(
    lambda ending, **fields: replace(BLANK, status=ending[0], reason=ending[1], **fields),
    st.sampled_from(
        [
            *((status, None) for status in Status),
            (Status.FAILED, Reason.UNMARKED),
            (Status.NOT_RUN, Reason.HOOK),
            (Status.NOT_RUN, Reason.REJECTED),
            (Status.RUNNING, Reason.STOPPED),
        ]
    ),
    exit_code=small,
    finished_at=small,
    output=st.sampled_from(["", "a", "b", "ab"]),
    output_chars=st.integers(0, 2),
    ending_generation=st.integers(0, 1),
    output_generation=st.integers(0, 1),
)
parts = requests | results | st.builds(merge, requests, results)


def test_every_field_survives_a_merge_with_a_blank_part():
    values = {name: f"{name}!" for name in Call.__struct_fields__}
    numbers = [name for name in values if name.endswith(("_tokens", "_chars", "_at", "_code"))]
    numbers += BEFORE_GENERATIONS
    values["origin"] = Origin.COPY
    full = Call(**values | dict.fromkeys(numbers, 7) | {"status": Status.FAILED})
    assert merge(BLANK, full) == full


def test_the_earliest_copy_gives_the_session_and_a_tie_goes_to_the_smallest():
    assert merge(REQUEST, replace(REQUEST, session_id="s1", started_at=6)).session_id == "s2"
    assert merge(REQUEST, replace(REQUEST, session_id="s1")).session_id == "s1"


@pytest.mark.parametrize("field", ["cwd", "arguments", "subagent_id", "model", "call_id"])
@pytest.mark.parametrize("absent", [None, ""])
def test_a_value_beats_its_absence(field, absent):
    full, lacking = replace(REQUEST, **{field: "x"}), replace(REQUEST, **{field: absent})
    assert merge(full, lacking) == merge(lacking, full) == full


def test_a_part_of_an_output_does_not_replace_the_whole():
    whole = replace(REQUEST, output="a title\nerror", output_chars=13)
    assert merge(whole, replace(whole, output="error")) == whole
    assert merge(whole, replace(whole, output="")) == whole


OLD = replace(
    REQUEST, **BEFORE_GENERATIONS, arguments='{"a":"long"}', status=Status.FAILED, exit_code=1,
    finished_at=9, output="wrapped: no", output_chars=11,
)  # fmt: skip
NEW_REQUEST = replace(REQUEST, command="a", arguments="{}")
NEW_RESULT = replace(BLANK, status=Status.UNREPORTED, finished_at=9, output="", output_chars=9)


@pytest.mark.parametrize("order", list(permutations([OLD, NEW_REQUEST, NEW_RESULT])))
def test_a_newer_reading_replaces_an_older_even_if_it_comes_in_parts(order):
    assert reduce(merge, order) == merge(NEW_REQUEST, NEW_RESULT)


@pytest.mark.parametrize(
    "partial",
    [
        REQUEST,
        ended(REQUEST, Ending(Status.RUNNING, "so far"), 7, 6),
        ended(replace(REQUEST, origin=Origin.COPY), Ending(Status.UNREPORTED, "no"), None, 2),
    ],
    ids=["no result", "no ending", "a trajectory"],
)
def test_a_newer_reading_that_saw_less_takes_no_result_away(partial):
    merged = merge(OLD, as_read(partial))
    assert (merged.status, merged.exit_code, merged.output) == (Status.FAILED, 1, "wrapped: no")


def test_a_newer_reading_of_a_lesser_file_leaves_the_logs_request():
    assert merge(OLD, replace(NEW_REQUEST, origin=Origin.COPY)) == OLD


def test_a_late_ending_replaces_running_and_keeps_the_output():
    running = replace(REQUEST, status=Status.RUNNING, reason=Reason.BACKGROUND, output="so far")
    ended = merge(running, replace(BLANK, status=Status.FAILED, exit_code=3))
    assert ended == replace(REQUEST, status=Status.FAILED, exit_code=3, output="so far")


def test_an_unmarked_failure_was_a_hook_only_if_the_call_was_a_command():
    assert merge(REQUEST, UNMARKED).status is Status.NOT_RUN
    assert merge(replace(REQUEST, tool="Read", shell=None), UNMARKED).status is Status.FAILED


def test_it_does_not_matter_when_an_unmarked_failure_meets_its_request():
    success = replace(BLANK, status=Status.SUCCEEDED)
    assert merge(merge(REQUEST, UNMARKED), success) == merge(REQUEST, merge(UNMARKED, success))


@settings(max_examples=300)
@given(st.lists(parts, min_size=1, max_size=4), st.randoms(use_true_random=True))
def test_order_grouping_and_repeats_do_not_matter(copies, random):
    pile = copies + random.choices(copies, k=2)
    while len(pile) > 1:
        random.shuffle(pile)
        pile.append(merge(pile.pop(), pile.pop()))
    assert pile == [reduce(merge, copies)]
