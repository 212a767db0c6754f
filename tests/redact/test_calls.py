import pytest

from logmine.records.call import Call
from logmine.redact.calls import redact_call


def call(**fields):
    return Call(id="1", agent="claude-code", **fields)


def test_a_call_without_secrets_is_returned_as_it_is():
    clean = call(command="tool --token $TOKEN", output="invalid token: expired")
    assert redact_call(clean) is clean


@pytest.mark.parametrize("field", ["command", "executed_command", "target", "output"])
def test_every_field_of_logged_text_is_redacted(field):
    redacted = redact_call(call(exit_code=2, **{field: "https://dev:hunter2@db.test"}))
    assert redacted == call(exit_code=2, **{field: "https://dev:[REDACTED]@db.test"})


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
