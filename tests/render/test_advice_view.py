from logmine.records.scope import Scope
from logmine.render.views.advice import WorkOrder, advice_document
from logmine.render.views.evidence import Evidence
from tests.advice.stories import advise, in_sessions, ok, rejected
from tests.render.samples import prose


def shown(*uses):
    found = vars(advise(uses)) | {"tool": "tix", "scope": Scope()}
    order = WorkOrder(**{name: found[name] for name in WorkOrder.__struct_fields__})
    return prose(advice_document(order, Evidence((), Scope())))


def test_the_difference_between_two_long_commands_stays_in_sight():
    common = f"add '{'a long title ' * 9}' --type chore --priority 2 --labels one,two"
    text = shown(rejected(f"{common} --set-meta x", "--set-meta"), ok(f"{common} --meta x"))
    typed, worked = text.split("→")
    assert typed.endswith("… --set-meta … ")
    assert "… --meta …" in worked


def test_a_makeshift_is_not_passed_off_as_a_fix():
    text = shown(*in_sessions(4, lambda n: [rejected("view 7 --all", "--all"), ok("view 7")]))
    assert "only a makeshift worked" in text


def test_where_nothing_worked_the_tools_complaint_is_the_evidence():
    text = shown(*(rejected("pin 7", "pin", evidence="no such command") for _ in range(4)))
    assert "nothing was seen to work tix pin 7 no such command" in text


def test_a_tool_without_errors_gets_no_cost():
    text = shown(ok("list"))
    assert "Nothing to change" in text
    assert "cost" not in text
