"""An edit of the rules judges few threads again, and gives the store that judging all would."""

import shutil
from random import Random

import pytest

import logmine
from logmine.ingestion import judging
from logmine.store.snapshot import open_snapshot
from tests.builder import Log
from tests.running import rows
from tests.threads import random_session

NAMES = (
    "tix",
    "tix show",
    "git",
    "npm run",
    "python",
    "rtk",
    "sudo",
    "run.sh",
    "tk",
    "tool",
    "cat",
)
PATTERNS = ("^error", "not found", "(?i)no such", "done", "unknown flag: {token}", "Bad cred")
IDS = ("exit.127", "status.timed_out", *(f"own.{number}" for number in range(6)))


def random_entry(random):
    """Its key, which a file holds once, and its text."""
    name, other = random.sample(NAMES, 2)
    id, programs = (
        random.choice(IDS),
        random.choice([[name], [name, other], ["mcp__desk"], ["Read"]]),
    )
    rule = (
        f'[[rule]]\nid = "{id}"\nprograms = {programs}\nremedy = "Try {random.random()}."\n'
        f'category = "{random.choice(("auth", "api"))}"\npattern = {random.choice(PATTERNS)!r}\n'
    )
    killed = 'kind = "killed"\ntier = "noise"\nexit_codes = [2]\ncommand = "(?P<program>git)"'
    role = random.choice(("display", "runner", "utility", "predicate", "relay", "flat", "plumbing"))
    setting = random.choice([
        'aliases = ["tk"]', 'aliases = ["make", "grep"]', "exit_codes = { 1 = 'api', 2 = 'auth' }",
        'groups = ["*"]', "groups = []", 'signs_as = ["rtk"]',
    ])  # fmt: skip
    if random.random() < 0.1:
        return random.choice([
            ("phrases", "[phrases]\naside = 'unexpected'"),
            (id, rule.replace(str(programs), random.choice(("[]", "['@tool']"))) + 'kind = "own"'),
            (id, rule + killed),
        ])  # fmt: skip
    return random.choice([
        (id, f'{rule}kind = "own"'),
        (id, f'{rule}kind = "own"\ntier = "{random.choice(("noise", "general"))}"'),
        (f"program {name}", f'[programs."{name}"]\n{setting}'),
        (f"wrapper {name}", f'[wrappers."{name}"]'),
        ("roles", f'[roles]\n{role} = "{name}, {random.choice((other, "* show"))}"'),
    ])  # fmt: skip


def disguised():
    """Each names its program in a way that a plain search of the command would miss."""
    hook = "error: unexpected argument '-n' found\n\nUsage: \x1b[1mr\x1b[0mtk cat [OPTIONS]"
    calls = [
        *((f"{name} show", "error: no") for name in ("t'i'x", "t\\ix", "ti\\\nx", "TIX.exe", "tk")),
        ("python3.12 a.py", "error: no"),
        ("cat -n a", hook),
    ]
    return [Log(f"d{n}").bash(*call, exit=2) for n, call in enumerate(calls)]


def judged(db):
    with open_snapshot(db) as connection:
        tables = ("verdicts", "invocations", "recoveries")
        return [connection.execute(f"FROM internal.{it} ORDER BY ALL").fetchall() for it in tables]


def ingested(logs, folder):
    for number, log in enumerate(logs):
        log.write(folder / "logs" / f"{number}.jsonl")
    logmine.ingest(folder / "logs", db=folder / "db")
    return folder / "db"


def assert_as_if_all_were_judged(db, rules):
    logmine.ingest([], db=db, rules=rules)
    whole = shutil.copy(db, db.with_name("whole"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("logmine.ingestion.run.differ_only_in_rules", lambda *_: False)
        rules.with_name("copy.toml").write_text(f"{rules.read_text()}\n# The same rules.")
        assert logmine.ingest([], db=whole, rules=rules.with_name("copy.toml")).reclassified
    assert judged(db) == judged(whole), rules.read_text()


def test_any_edits_give_the_store_that_judging_every_call_gives(tmp_path):
    random, rules, entries = Random(0), tmp_path / "rules.toml", {}
    db = ingested([*disguised(), *(random_session(f"s{n}", random) for n in range(60))], tmp_path)
    for _ in range(12):
        if len(entries) > 2 and random.random() < 0.4:
            key = random.choice(list(entries))
            text = entries.pop(key)
            entries |= {key: text} if random.random() < 0.5 else {}  # moved, or removed
        else:
            entries.update([random_entry(random)])
        rules.write_text("\n".join(entries.values()))
        assert_as_if_all_were_judged(db, rules)


def test_a_program_is_reached_however_a_call_names_it(tmp_path):
    db, rules = ingested(disguised(), tmp_path), tmp_path / "rules.toml"
    alias = '[programs.tix]\naliases = ["tk"]\n'
    rules.write_text(alias)
    logmine.ingest([], db=db, rules=rules)
    rule = "id = 'a'\ncategory = 'auth'\nkind = 'a'\npattern = ': no'\nprograms = ['tix', 'python']"
    rules.write_text(f"{alias}[[rule]]\n{rule}")
    assert logmine.report("tix", db=db, rules=rules).categories == {"auth": 4}
    assert_as_if_all_were_judged(db, rules)
    rules.write_text("[programs.proxy]\naliases = ['rtk']")
    assert logmine.report("proxy", db=db, rules=rules).errors == 1


def test_rules_that_change_places_are_an_edit(tmp_path):
    db = ingested([Log().bash("tix show", "frosty", exit=1)], tmp_path)
    rule = (
        "[[rule]]\nid = '{0}'\ncategory = '{0}'\nkind = 'a'\npattern = 'fro'\nprograms = ['tix']\n"
    )
    for order in (("auth", "api"), ("api", "auth")):
        (rules := tmp_path / "rules.toml").write_text("".join(map(rule.format, order)))
        assert logmine.report("tix", db=db, rules=rules).categories == {order[0]: 1}


def test_only_the_threads_that_use_the_program_are_judged_again(tmp_path, monkeypatch):
    logs = [Log("a").bash("ls").bash("tx show"), Log("b").bash("cat a.txt", "tx")]
    db, rules, commands = ingested(logs, tmp_path), tmp_path / "rules.toml", []
    classify_all = judging.classify_all

    def noting(calls, book):
        commands.extend(call.command for call in calls)
        return classify_all(calls, book)

    monkeypatch.setattr(judging, "classify_all", noting)
    rule = "[[rule]]\nid = 'a'\ncategory = 'api'\nkind = 'a'\npattern = 'a'\nprograms = ['tx']"
    for text in (rule, f"# A comment is no edit.\n{rule}"):
        rules.write_text(text)
        logmine.ingest([], db=db, rules=rules)
    assert sorted(commands) == ["ls", "tx show"]


def test_a_corrected_path_follows_the_calls_that_showed_it(tmp_path):
    shown = Log("a").bash("tix bd mol show m-1")
    db = ingested([shown, Log("b").bash("bd mol ready --gated")], tmp_path)
    of_b = "SELECT id FROM calls WHERE session_id = 'b'"
    for text, path in (("[wrappers.tix]", "mol ready"), ("", "mol")):
        (rules := tmp_path / "rules.toml").write_text(text)
        for view in ("calls", "invocations"):
            query = f"SELECT subcommand FROM {view} WHERE id IN ({of_b})"
            assert rows(db, query, rules=rules) == [(path,)]


@pytest.mark.parametrize(
    "keys",
    [
        "id = 'exit.127'\nkind = 'a'\nremedy = 'Install it.'",
        "id='a'\nkind = 'killed'\ntier = 'noise'\nexit_codes = [127]\ncommand = '(?P<program>bd)'",
    ],
)
def test_a_rule_can_reach_other_programs_by_its_id_or_exit_codes(tmp_path, keys):
    db, rules = ingested([Log().bash("bd", "", exit=127)], tmp_path), tmp_path / "rules.toml"
    before = judged(db)
    rules.write_text(f"[[rule]]\ncategory = 'api'\npattern = 'a'\nprograms = ['tix']\n{keys}")
    assert_as_if_all_were_judged(db, rules)
    assert judged(db) != before
