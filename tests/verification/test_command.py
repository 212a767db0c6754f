"""`logmine verify` as users call it."""

import pytest

import logmine
from tests.verification.builds import home_made, statuses


@pytest.fixture
def verify(bench, cli):
    bench.build(home_made({"list": ["--team TEAM"]}))
    bench.worked("tix list", "tix list", "tix sync")
    bench.lacked("tix list --team a", "--team")
    return lambda *words: cli("verify", "tix", "--db", bench.db, *words)


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ((), None),
        (("--fail-on", "broken"), "broken_forms"),
        (("--max-error-rate", "25%"), None),
        (("--max-error-rate", "24%"), "error_rate_above_limit"),
        (("--max-error-rate", "99%", "--dry-run"), "verification_unfinished"),
    ],
)
def test_only_a_limit_fails_the_command(bench, verify, limit, reason):
    ran = verify("--build", bench.program, "--json", *limit)
    assert (ran.status, ran.json.get("error", {}).get("reason")) == (7 if reason else 0, reason)


def test_a_build_that_was_stopped_passes_no_limit(bench, verify):
    bench.build("work()")
    ran = verify("--build", bench.program)
    assert (ran.status, "%" in ran.out, "broken" in ran.out) == (0, False, False)
    assert "The verification was stopped" in ran.out
    assert verify("--build", bench.program, "--json").json["forecast"] is None
    assert verify("--build", bench.program, "--fail-on", "broken").status == 7


def test_logs_alone_pass_no_build_that_refuses_what_may_be_a_plugin(bench, verify):
    bench.build(home_made({"list": [], "extension": []}))
    ran = verify("--build", bench.program, "--fail-on", "broken")
    assert (ran.status, "logs: sync. " in ran.err, "--save" in ran.err) == (7, True, True)
    assert "This build may break tix sync (1 call)" in ran.out


def test_a_limit_cuts_the_list_and_not_the_gate(bench, verify):
    cut = verify("--build", bench.program, "--json", "--limit", "1").json
    assert (statuses(cut), cut["truncated"]["forms"]) == ({"sync": "broken"}, 2)
    assert verify("--build", bench.program, "-n", "1", "--fail-on", "broken").status == 7


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_every_format_has_the_forms_and_the_forecast(bench, verify, format):
    out = verify("--build", bench.program, "--format", format).out
    assert all(part in out for part in ("25.0%", "Broken", "tix sync", "Fixed", "tix list --team"))


@pytest.mark.parametrize("name", ["tix", "./tix", "~/tix"])
def test_the_build_may_be_named_by_a_relative_path(bench, verify, monkeypatch, name):
    monkeypatch.chdir(bench.folder)
    monkeypatch.setenv("HOME", str(bench.folder))
    assert statuses(verify("--build", name, "--json").json)["sync"] == "broken"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ((), "missing_argument"),
        (("--build", "gone/tix"), "missing_executable"),
        (("--build", "logs"), "missing_executable"),
        (("--build", "logs/s1.jsonl"), "not_executable"),
        (("--build", "foreign"), "cannot_start"),
        (("--build", "tix", "--spec", "tools.json"), "conflicting_flags"),
        (("--build", "tix", "--timeout", "0"), "invalid_value"),
        (("--build", "tix", "--fail-on", "worse"), "invalid_value"),
        (("--build", "tix", "--env", "TIX_TOKEN"), "invalid_value"),
        (("--build", "tix", "--cwd", "gone"), "missing_path"),
        (("--build", "tix", "--forms", "gone.toml"), "unreadable_forms"),
        (("--parser", "tix 'unclosed"), "invalid_value"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(bench, verify, monkeypatch, words, reason):
    monkeypatch.chdir(bench.folder)
    bench.log.write(bench.folder / "logs" / "s1.jsonl")
    (bench.folder / "foreign").write_text("#!/no/such/interpreter\n")
    (bench.folder / "foreign").chmod(0o755)
    assert verify(*words, "--json").error["reason"] == reason
    assert bench.notes("starts") == []


def test_the_example_fixes_what_the_sample_logs_suggest(bench, sample_store):
    build = bench.example("lql.py")
    selection = {"db": sample_store, "until": "2026-04-29"}
    found = logmine.verify("lql", build=build, **selection)
    report = logmine.report("lql", **selection)
    assert (found.calls, found.errors) == (report.calls, report.errors) == (1324, 210)
    decided = found.forms.filter(found.forms["status"].is_in(["fixed", "broken"]))
    assert set(decided.select("token", "status", "calls").rows()) == {
        ("labels", "broken", 20),
        ("--team", "fixed", 15),
        ("--comments", "fixed", 14),
        ("--title", "fixed", 8),
        ("show", "fixed", 4),
        ("get", "fixed", 2),
        ("--body", "fixed", 1),
    }
    assert found.forecast.errors == 210 - 44 + 20
