import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logmine.redact.arguments import split_arguments
from logmine.redact.secrets import REDACTED

KEY = "ghp_" + "a1B2" * 9


def redacted(text):
    return split_arguments(text)[0]


@pytest.mark.parametrize(
    "text",
    [
        '{"password": "§"}',
        '{"apiKey": "§", "limit": 5}',
        '{"p\\u0061ssword": "§"}',
        '{"headers": {"Authorization": "§", "Accept": "text/plain"}}',
        '{"headers": {"Cookie": "§"}}',
        '{"credentials": {"primary": "§", "others": ["§"], "active": true}}',
        '{"env": [{"name": "DB_PASSWORD", "value": "§"}, {"name": "PORT", "value": "80"}]}',
        '{"element": "Password field", "ref": "e12", "text": "§"}',
        '{"args": ["login", "--token", "§", "--verbose"]}',
    ],
)
@pytest.mark.parametrize("secret", ['"two words"', '"yes"', '"$ecret"', '"a\\"b\\\\"', "123456"])
def test_any_value_under_a_secret_key_goes(text, secret):
    result = redacted(text.replace('"§"', secret))
    assert json.loads(result) == json.loads(text.replace("§", REDACTED))
    assert redacted(result) is result


@pytest.mark.parametrize(
    "text", ["postgres://dev:§@db/shop", 'tool --token "§"', 'first\n{"password": "§"}']
)
def test_a_secret_inside_a_string_goes_as_from_any_text(text):
    result = redacted(json.dumps({"input": [text.replace("§", "hunter2")]}))
    assert json.loads(result) == {"input": [text.replace("§", REDACTED)]}


def test_other_arguments_stay_as_they_were_written():
    text = (
        '{"key": "ENG-12", "max_tokens": 1e3, "pageToken": "p2", "author": "dev", "token": null,'
        ' "password": "", "secret": "<string:300>", "auth": false}'
    )
    assert redacted(text) is text


def test_arguments_that_may_hold_a_secret_and_cannot_be_read_are_dropped():
    assert redacted('{"password": "cut of') is None
    assert redacted('{"token":' + "[" * 100_000) is None


texts = st.sampled_from([KEY, f'"{KEY}\\', "token", "--token", "TOKEN=", "value"]) | st.text()
values = st.recursive(
    st.none() | st.booleans() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
)


@given(st.dictionaries(texts, values, max_size=3))
def test_the_result_is_always_json_without_the_key(arguments):
    result = redacted(json.dumps(arguments))
    assert isinstance(json.loads(result), dict)
    assert KEY not in result
