"""From the log to the store: what a tool was sent, and its echo in the tool's error."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import logmine
from logmine.readers.request import with_arguments
from logmine.records.call import Call
from logmine.redact.calls import redact_call
from logmine.redact.secrets import REDACTED
from tests.builder import Log
from tests.running import rows

# `§` stands for the value.
SECRET = [
    ("vault__write_secret", {"path": "app", "key": "db", "value": "§"}),
    ("vault__createSecret", {"path": "app", "data": {"user": "§", "other": ["§"]}}),
    ("ci__set_variable", {"secret_name": "DEPLOY", "encrypted_value": "§"}),
    ("ci__set_variable", {"secret_name": "DEPLOY", "value": "§", "repo": "app"}),
    ("ci__set_variable", {"key": "DEPLOY", "value": "§", "sensitive": True}),
    ("aws__put_parameter", {"Name": "/app/db", "Type": "SecureString", "Value": "§"}),
    ("aws__call", {"SecretString": "§"}),
    ("web__get", {"headers": [["X-Api-Key", "§"], ["Accept", "text/plain"]]}),
    ("app__sign_up", {"password": "§", "twice": "§", "user": "ann"}),
    ("app__sign_up", {"password": REDACTED, "confirm": "§"}),
    ("browser__fill_form", {"fields": [{"name": "Password", "type": "textbox", "value": "§"}]}),
    ("app__sign_up", {"password": "§", "deep": [{"x": "§"}], "note": "x"}),
    ("browser__browser_type", {"element": "Password", "ref": "e3", "text": "§"}),
]
TYPED = [
    ("devtools__fill", {"uid": "1_4", "value": "§"}),
    ("devtools__fill_form", {"elements": [{"uid": "1_4", "value": "§"}]}),
    ("browser__browser_fill_form", {"fields": [{"name": "Code", "type": "textbox", "value": "§"}]}),
    ("browser__fill_form", {"fields": {"#a": "§", "#b": "§"}}),
    ("browser__computer", {"action": "type", "text": "§", "tabId": 7}),
    ("browser__batch", {"steps": [{"action": "type", "text": "§"}, {"action": "wait"}]}),
    ("phone__mobile_type_keys", {"text": "§", "submit": True}),
    ("selenium__send_keys", {"keys": "§"}),
]
HARMLESS = [
    ("tix__set_issue_type", {"id": "T-1", "value": "bug"}),
    ("tix__search", {"api_key": REDACTED, "text": "crash", "data": {"limit": 5}}),
    ("tix__get_user", {"fields": ["password", "email"]}),
    ("ci__set_variable", {"key": "REGION", "value": "eu", "sensitive": False}),
    ("vault__read_secret", {"mount": "kv", "path": "app", "version": 3}),
    ("browser__browser_click", {"element": "Password field", "ref": "e3"}),
    ("browser__evaluate", {"function": "() => $('#a').value === 'x'"}),
]
values = st.from_regex(r"Zq7[a-z0-9 !\"\\\né-]{3,250}k", fullmatch=True)


def stored(tool, arguments, output=""):
    call = Call(id="1", agent="claude-code", tool=f"mcp__{tool}", output=output)
    call = redact_call(with_arguments(call, arguments))
    assert redact_call(call) == call
    return json.loads(call.arguments), call.output


def filled(arguments, value):
    return json.loads(json.dumps(arguments).replace('"\\u00a7"', json.dumps(value)))


@given(st.sampled_from(SECRET), values)
def test_a_secret_goes_from_the_arguments_and_the_error(case, value):
    tool, arguments = case
    kept = stored(tool, filled(arguments, value), f"Error: bad {value} (too weak)")
    assert kept == (filled(arguments, REDACTED), f"Error: bad {REDACTED} (too weak)")


@given(st.sampled_from(TYPED), values)
def test_typed_text_leaves_its_type_and_size(case, value):
    tool, arguments = case
    kept = stored(tool, filled(arguments, value), f"Timeout in fill({json.dumps(value)})")
    assert kept == (filled(arguments, f"<string:{len(value)}>"), f'Timeout in fill("{REDACTED}")')


@pytest.mark.parametrize(("tool", "arguments"), HARMLESS)
def test_other_values_stay(tool, arguments):
    assert stored(tool, arguments)[0] == arguments


def test_a_parameter_keeps_its_name_if_the_password_is_the_same():
    assert stored("app__login", {"password": "password"})[0] == {"password": REDACTED}


def test_a_script_that_types_is_a_body_too():
    script = "() => { document.querySelector('#f3').value = 'swordfish' }"
    assert stored("browser__evaluate", {"function": script})[0] == {"function": "<string:59>"}


def test_a_variable_is_judged_as_in_a_shell():
    sent = {"env": {"BW_SESSION": "q7Zp2Lm9" * 5, "SESSION_NAME": "work2026"}}
    assert stored("box__run", sent)[0]["env"] == sent["env"] | {"BW_SESSION": REDACTED}


def test_the_ends_of_a_secret_go_where_a_validator_left_out_its_middle():
    secret = "q7Zp2Lm9" * 9
    error = f"Too long [input_value='{secret[:24]}...{secret[-23:]}', input_type=str]"
    kept = stored("app__login", {"password": secret}, error)[1]
    assert kept == f"Too long [input_value='{REDACTED}', input_type=str]"


@pytest.mark.parametrize(
    ("secret", "error", "left"),
    [
        ("my pass " * 20, "Error: invalid § here\nTry again", f"Error: {REDACTED}\nTry again"),
        ("my pass", "'ab' and 'cd': fill(\"§\")", f"'ab' and 'cd': fill(\"{REDACTED}\")"),
    ],
)
def test_an_archived_call_loses_the_echo_of_a_secret_whose_size_alone_it_has(secret, error, left):
    arguments = json.dumps({"password": f"<string:{len(secret)}>"})
    call = Call(id="1", agent="x", arguments=arguments, output=error.replace("§", secret))
    assert redact_call(call).output == left


def test_a_store_holds_none_of_them(tmp_path, db):
    log, value = Log(), "Zq7swordfish"
    for tool, arguments in SECRET + TYPED:
        log.request(call_id := log.next_id(), f"mcp__{tool}", filled(arguments, value))
        log.result(call_id, f"Error: bad {value}", error=True)
    logmine.ingest(log.write(tmp_path / "a.jsonl"), db=db)
    calls = rows(db, "FROM calls")
    assert len(calls) == len(SECRET + TYPED)
    assert value not in str(calls)
