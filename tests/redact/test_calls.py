import pytest

from logmine.records.call import Call
from logmine.redact.calls import EXEMPT, redact_call


def call(**fields):
    return Call(id="1", agent="claude-code", **fields)


def test_a_call_without_secrets_is_returned_as_it_is():
    clean = call(command="tool --token $TOKEN", output="invalid token: expired")
    assert redact_call(clean) is clean


@pytest.mark.parametrize("field", sorted(set(Call.__struct_fields__) - EXEMPT))
def test_every_field_is_redacted_unless_it_is_exempt(field):
    def holding(password):
        text = f"https://dev:{password}@db.test"
        special = {"parameters": ("a", text), "arguments": f'["{text}"]'}
        return call(exit_code=2, **{field: special.get(field, text)})

    assert redact_call(holding("hunter2")) == holding("[REDACTED]")


def test_a_secret_argument_that_the_tool_repeats_goes_from_its_error():
    redacted = redact_call(call(arguments='{"pin":"hunter2"}', output="hunter2 is no number"))
    assert redacted == call(arguments='{"pin":"[REDACTED]"}', output="[REDACTED] is no number")


def test_a_folder_keeps_its_name_if_a_password_is_the_same():
    redacted = redact_call(call(command="PGPASSWORD=shop_backend psql", cwd="/app/shop_backend"))
    assert redacted.cwd == "/app/shop_backend"


@pytest.mark.parametrize(
    ("secret", "output"),
    [
        ("hunter2", "error: unrecognized arguments: § extra"),
        ("hunter2", "unknown option -p§"),
        ("swordfish", "error: unexpected argument '§' found"),
        ("swordfish", "Unknown argument: §\nSee --help"),
        ("a-long-pass-phrase", "GET /login/x§x failed"),
    ],
)
def test_a_secret_that_the_tool_repeats_goes_from_the_output(secret, output):
    redacted = redact_call(
        call(command=f"tool --token {secret}", output=output.replace("§", secret))
    )
    assert redacted.output == output.replace("§", "[REDACTED]")
    assert redact_call(redacted) is redacted


def test_a_secret_goes_from_the_rest_of_its_command():
    redacted = redact_call(call(command="TOKEN=hunter2 true; tool login hunter2"))
    assert redacted.command == "TOKEN=[REDACTED] true; tool login [REDACTED]"


def test_a_password_that_is_a_plain_word_stays_where_it_is_only_a_word():
    output = "bash: postgres: command not found"
    redacted = redact_call(call(command="PGPASSWORD=postgres postgres -D data", output=output))
    assert (redacted.command, redacted.output) == ("PGPASSWORD=[REDACTED] postgres -D data", output)
