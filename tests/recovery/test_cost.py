from datetime import timedelta

from tests.advice.stories import advise, ok, rejected, typed
from tests.builder import START


def during(start, end):
    times = (START + timedelta(seconds=seconds) for seconds in (start, end))
    return dict(zip(("started_at", "finished_at"), times, strict=True))


def test_the_failure_and_the_help_are_lost_but_the_call_that_worked_is_not():
    usage = {"output_tokens": 100, "input_tokens": 9000, "cached_tokens": 20_000}
    cost = advise(
        [
            rejected("show T-1", "show", output_chars=200, **usage, **during(0, 1)),
            ok("--help", output_chars=2000, **usage, **during(5, 6)),
            ok("view T-1", output_chars=8000, **usage, **during(12, 14)),
        ]
    ).cost
    assert (cost.errors, cost.retries, cost.help_lookups, cost.seconds) == (1, 1, 1, 12)
    assert (cost.tokens, cost.cached_tokens) == (150 + 600, 40_000)
    assert [(each.token, each.tokens) for each in cost.operations] == [("show", 750)]


def test_a_batch_loses_its_time_and_its_look_at_the_help_once():
    batch = [rejected(f"show T-{n}", "show", message_id="m", **during(0, 1)) for n in range(3)]
    retries = [ok(f"view T-{n}", message_id="n", **during(10, 11)) for n in range(3)]
    cost = advise([*batch, ok("--help", **during(4, 5)), *retries]).cost
    assert (cost.errors, cost.retries, cost.help_lookups, cost.seconds) == (3, 3, 1, 10)


def test_a_long_pause_is_not_charged_to_the_error():
    uses = rejected("show T-1", "show", **during(0, 2)), ok("view T-1", **during(900, 901))
    assert advise(uses).cost.seconds == 62


def test_a_placeholder_for_output_tokens_gives_way_to_the_size_of_the_call():
    assert (
        advise([rejected("show T-1", "show", output_tokens=4, input_chars=400)]).cost.tokens == 100
    )


def test_every_error_is_in_a_month_and_workload_is_free():
    later = START + timedelta(days=31)
    cost = advise(
        [
            rejected("show T-1", "show"),
            typed("tix test", "workload", subcommand="test"),
            typed("tix list", "api", subcommand="list", started_at=later),
        ]
    ).cost
    assert [(each.month, each.errors) for each in cost.months] == [("2026-03", 1), ("2026-04", 1)]
    assert (cost.errors, len(cost.operations)) == (2, 1)


def test_the_time_and_output_of_a_lines_other_commands_are_not_charged():
    line = {"output_chars": 40_000, **during(0, 300)}
    retry = {**during(305, 306)}
    shared = rejected("show T-1", "show", masked=True, commands_in_call=3, **line)
    cost = advise([shared, ok("view T-1", **retry)]).cost
    assert (cost.seconds, cost.tokens) == (5, 1000)
    cost = advise([rejected("show T-1", "show", **line), ok("view T-1", **retry)]).cost
    assert (cost.seconds, cost.tokens) == (15, 10_000)


def test_the_wait_for_a_persons_approval_is_not_charged_to_an_instant_refusal():
    missing = typed(
        "tix list", "shell", subcommand="list", kind="command_not_found", **during(0, 420)
    )
    hang = typed("tix sync", "other", subcommand="sync", kind="timeout", **during(0, 420))
    assert (advise([missing]).cost.seconds, advise([hang]).cost.seconds) == (10, 420)
