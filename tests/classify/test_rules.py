import json
import shutil
from pathlib import Path

import pytest

from logmine.classify.examples import check_rule
from logmine.classify.rules import book
from logmine.classify.rules.book import BUILTIN
from logmine.classify.rules.files import read_users
from logmine.classify.rules.output import clean
from logmine.classify.rules.patterns import compiled, matches_from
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
    assert file.rule or file.programs or file.phrases


def test_ids_are_unique():
    assert len({rule.id for rule in BOOK.rules}) == len(BOOK.rules)


def test_no_rule_knows_the_sample_cli_by_name():
    assert not any("lql" in path.read_text("utf-8") for path in BUILTIN.glob("*.toml"))


def test_the_alternatives_that_the_prefilter_lets_through_match_as_the_whole_rule_does():
    outputs = [clean(recording["output"]) for recording in RECORDINGS[::5]]
    outputs.append(b"\n".join(outputs))
    candidates = BOOK.prefilter.candidates(outputs)
    for index, rule in enumerate(BOOK.rules):
        for number, data in enumerate(outputs):
            tried = [each for each, numbers in candidates.get(index, []) if number in numbers]
            assert merged(tried, data) == list(compiled(rule.pattern).matches(data))


def test_of_overlapping_alternatives_the_leftmost_and_then_the_first_matches():
    found = merged([compiled("bc"), compiled("ab|d"), compiled("abc|c")], b"abcd bc")
    assert [match.text for match in found] == ["ab", "c", "d", "bc"]


def merged(alternatives, data):
    return list(matches_from([(it, first) for it in alternatives if (first := it.search(data))]))


@pytest.mark.parametrize("case", RECORDINGS, ids=lambda case: f"{case['source']}:{case['command']}")
def test_real_programs(case):
    verdict = run(case["command"], case["output"], case["exit_code"], shell=case["shell"])
    misses = [name for name in FIELDS if case.get(name) not in (None, getattr(verdict, name))]
    if verdict.category == "interface" and case["shell"] == "bash":
        piped = run(f"{case['command']} 2>&1 | head -99", case["output"])
        if not piped.masked or any(getattr(piped, n) != getattr(verdict, n) for n in FIELDS):
            misses.append("masked")
    assert misses == case.get("misses", [])


def test_the_rules_do_not_depend_on_the_names_of_their_files(tmp_path, monkeypatch):
    for number, path in enumerate(sorted(BUILTIN.glob("*.toml"), reverse=True)):
        shutil.copy(path, tmp_path / f"{number}.toml")
    monkeypatch.setattr(book, "BUILTIN", tmp_path)
    renamed = book.load_rulebook()
    assert [rule.id for rule in renamed.rules] == [rule.id for rule in BOOK.rules]
    for case in RECORDINGS:
        call = (case["command"], case["output"], case["exit_code"])
        assert run(*call, book=renamed) == run(*call)
