"""Each place is held to its own examples, through the whole redactor."""

import re

import pytest

from logmine.redact.places import load_places
from logmine.redact.secrets import REDACTED
from tests.redact import redact

PLACES = load_places()
SECRET = "q7Zp2Lm9" * 5
each_place = pytest.mark.parametrize("place", PLACES, ids=lambda place: place.id)


def filled(example, secret=SECRET):
    return re.sub("[«»]", "", example).replace("§", secret)


@each_place
def test_the_secret_of_each_example_goes_and_nothing_else(place):
    assert place.examples
    for example in place.examples:
        expected = re.sub("«.*?»|§", REDACTED, example)
        assert list(place.find(filled(example).encode())), "only another finder sees it"
        assert redact(filled(example)) == expected
        assert redact(expected) == expected


@each_place
def test_counter_examples_stay_whole(place):
    assert [redact(text) for text in place.counter_examples] == list(place.counter_examples)


def test_each_place_has_its_own_id_and_one_way_to_find_its_secret():
    assert len({place.id for place in PLACES}) == len(PLACES)
    assert {sum(map(bool, (each.pattern, each.after, each.fed_to))) for each in PLACES} == {1}


@pytest.mark.parametrize("secret", ["swordfish", "hunter2", "S3cr3t!pw"])
@pytest.mark.parametrize(
    "text",
    [
        "curl -u §: https://api.test/v1/charges",
        "curl -b '«session=§»' https://api.test",
        "mysqldump --dsn 'root:§@tcp(db:3306)/x'",
        "alter user app password '§'",
        "echo § | gh secret set NAME",
        "aws secretsmanager create-secret --secret-string §",
        "tool create --secret-string §",
        "JWT=§ tool",
        "API key: §",
        "define('DB_PASSWORD', '§')",
        "keytool -list -storepass §",
    ],
)
def test_a_password_need_not_look_random(text, secret):
    assert redact(filled(text, secret)) == re.sub("«.*?»|§", REDACTED, text)


@pytest.mark.parametrize(
    "piece",
    ["echo a | ", "secret set <<A\n", "secret set a=", "alter user ", "a:b@", "password is "],
)
def test_a_long_repetitive_text_does_not_hang(piece):
    assert "hunter2" not in redact(piece * 10_000 + "\nTOKEN=hunter2\ngh secret set")
