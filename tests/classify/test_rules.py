import json
from pathlib import Path

import pytest

from logmine.classify.check import check_rule
from logmine.classify.patterns import compiled
from logmine.classify.rulebook import BUILTIN
from logmine.classify.rulefile import read_users
from logmine.classify.transcript import clean
from tests.classify.calls import BOOK, run

# What real programs printed when they were given wrong arguments. `tix` is a small CLI, written
# once with each parser. `misses` names what logmine is known to get wrong.
RECORDINGS = [
    json.loads(line)
    for line in Path(__file__).with_name("recordings.jsonl").read_text("utf-8").splitlines()
]
FIELDS = ("program", "category", "kind", "token")


@pytest.mark.parametrize("rule", BOOK.rules, ids=lambda rule: rule.id)
def test_every_example_goes_to_its_rule_through_the_whole_book(rule):
    assert rule.examples
    assert check_rule(rule, BOOK) == []


@pytest.mark.parametrize("path", sorted(BUILTIN.glob("*.toml")), ids=lambda path: path.name)
def test_a_built_in_file_passes_the_checks_of_a_users_file(path):
    file = read_users(path)
    assert file.rule or file.programs


def test_ids_are_unique():
    assert len({rule.id for rule in BOOK.rules}) == len(BOOK.rules)


def test_no_rule_knows_the_sample_cli_by_name():
    assert not any("lql" in path.read_text("utf-8") for path in BUILTIN.glob("*.toml"))


def test_the_sieve_lets_through_every_rule_that_matches():
    expressions = [compiled(rule.pattern) for rule in BOOK.rules]
    for recording in RECORDINGS[::5]:
        data = clean(recording["output"])
        matching = {index for index, each in enumerate(expressions) if each.occurs_in(data)}
        assert matching <= set(BOOK.sieve.candidates(data))


@pytest.mark.parametrize("case", RECORDINGS, ids=lambda case: f"{case['source']}:{case['command']}")
def test_real_programs(case):
    verdict = run(case["command"], case["output"], case["exit_code"], shell=case["shell"])
    misses = [name for name in FIELDS if case.get(name) not in (None, getattr(verdict, name))]
    if verdict.category == "interface" and case["shell"] == "bash":
        piped = run(f"{case['command']} 2>&1 | head -99", case["output"])
        if not piped.masked or any(getattr(piped, n) != getattr(verdict, n) for n in FIELDS):
            misses.append("masked")
    assert misses == case.get("misses", [])
