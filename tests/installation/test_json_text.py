import json

from hypothesis import given
from hypothesis import strategies as st

from logmine.installation.json_text import with_added, without

KEYS = st.text('ab"]}, :\\é\u2028', max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
LAYOUTS = st.fixed_dictionaries(
    {"indent": st.sampled_from([None, 0, 4, "\t"]), "ensure_ascii": st.booleans()}
)


@given(st.dictionaries(KEYS, VALUES, max_size=3), VALUES, LAYOUTS)
def test_removing_what_was_added_gives_the_same_text(others, value, layout):
    text = json.dumps({"inner": others, **others}, **layout)
    added = with_added(text, ["inner"], value, key="new")
    assert json.loads(added) == {"inner": {**others, "new": value}, **others}
    assert without(added, ["inner", "new"]) == text


@given(st.lists(VALUES, min_size=1, max_size=4), st.data(), LAYOUTS)
def test_any_item_of_a_list_can_be_removed(items, data, layout):
    index = data.draw(st.integers(0, len(items) - 1))
    rest = items[:index] + items[index + 1 :]
    assert without(json.dumps([items], **layout), [0, index]) == json.dumps([rest], **layout)


def test_of_two_equal_keys_the_last_is_changed():
    assert json.loads(with_added('{"a": [1], "a": [2]}', ["a"], 3)) == {"a": [2, 3]}
