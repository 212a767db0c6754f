"""A page's figures open onto their calls, and its commands work when pasted."""

import html
import re
import shlex
import shutil

import pytest

import logmine
from logmine.render import document as d
from logmine.render.html import Panels
from tests.advice.sessions import sessions, suggested
from tests.builder import Log
from tests.running import FIX


def words(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def panels_of(page):
    """The count and the calls of each panel, by its id."""
    found = re.findall(r'<dialog class="lm-panel" id="([\w-]+)"(.*?)</dialog>', page, re.DOTALL)
    return {
        id: (re.search(r"([\d,]+) calls?[,<]", body.partition("</h3>")[2])[1], calls_in(body))
        for id, body in found
    }


def calls_in(panel):
    parts = r"<li><p><code>(\w+)</code>.*?<pre>(.*?)</pre><samp>(.*?)</samp>"
    return [tuple(map(words, call)) for call in re.findall(parts, panel, re.DOTALL)]


def commands_in(page):
    return [words(each) for each in re.findall(r'<code class="lm-command">(.*?)</code>', page)]


RESULTS = {
    "report": lambda db: logmine.report("lql", by="version", db=db),
    "overview": lambda db: logmine.report(by="model", db=db),
    "compare": lambda db: logmine.compare("lql", at=FIX, db=db),
    "suggest": lambda db: logmine.suggest(db=db),
}


@pytest.mark.parametrize("name", RESULTS)
def test_every_figure_opens_onto_as_many_calls_as_it_counts(sample_store, name):
    page = RESULTS[name](sample_store).to_html()
    panels = panels_of(page)
    buttons = re.findall(r'popovertarget="([\w-]+)"([^>]*)>(.*?)</button>', page, re.DOTALL)
    compared = 0
    for id, attributes, label in buttons:
        count, calls = panels[id]
        assert len({call[0] for call in calls}) == min(int(count.replace(",", "")), 20)
        figure = words(label) or re.search(r", (\d+) of", attributes)[1]  # a point of a chart
        if numbers := re.findall(r"(?<![\d.])\d[\d,]*(?![\d.%])", figure):
            assert numbers[0] == count
            compared += 1
    assert compared > 20
    assert '<div class="lm-bar">' not in page or name == "compare"  # which has bars of zero


def test_a_long_line_is_cut_around_its_failure_and_a_leading_flag_stays_in_front(tmp_path):
    log = Log()
    heredoc = "cat > notes.md <<'EOF'\n" + "some words\n" * 100 + "EOF\n"
    log.bash(f"{heredoc}git rebase main", "error: cannot rebase: You have unstaged changes.", 1)
    log.bash("git -C app add a.txt", "error: unexpected argument '-C' found", 2)
    report = logmine.report("git", logs=log.write(tmp_path / "log.jsonl"))
    page = report.to_html()
    assert [call[1:] for call in panels_of(page)["calls-0"][1]] == [
        ("git -C app add a.txt", "error: unexpected argument '-C' found"),
        ("… git rebase main", "error: cannot rebase: You have unstaged changes."),
    ]
    assert "some words" not in page
    assert "git -C … add" in words(page)
    assert "add -C" not in words(page)


def test_what_is_already_fixed_is_not_promised_again(sample_store):
    report = logmine.report("lql", db=sample_store)
    fixed = report.suggestions.filter("worked_since", category="interface")["attempts"].sum()
    left = report.categories["interface"] - fixed
    text = words(report.to_html())
    assert f"Already fixed: {fixed}. A more tolerant interface could remove up to {left} " in text


def test_a_page_with_many_figures_keeps_to_its_budget():
    def calls(count):
        return d.Calls("", count, lambda: iter([d.ShownCall("", "", "", "")] * count))

    panels = Panels("", most_calls=30)
    panels.folded(lambda: panels.id_of(calls(900)))
    for count in (3, 100, 5, 50):
        panels.id_of(calls(count))
    assert [len(panel.shown) for panel in panels.filled()] == [1, 3, 11, 5, 10]


def test_in_a_notebook_every_figure_of_the_samples_opens_onto_all_or_ten_calls(sample_store):
    panels = panels_of(logmine.report("lql", db=sample_store)._repr_html_())
    assert all(len(calls) >= min(int(count), 10) for count, calls in panels.values())


@pytest.fixture
def logs(tmp_path, monkeypatch):
    """Inside the current folder, with a name that needs quotes."""
    log = Log()
    for _ in range(4):
        log.bash("tix list --team a", "error: unknown option '--team'", 2)
        log.bash("tix list", "Done.")
    log.write(tmp_path / "work" / "my logs" / "s1.jsonl")
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work" / "my logs"


@pytest.mark.parametrize(
    "command",
    [
        "report tix",
        "report --model model-a --since 2026-01-01",
        "suggest tix",
        "errors tix",
        "compare tix --at 2026-03-02T09:00:09Z",
    ],
)
def test_every_command_on_a_page_works_when_pasted(cli, logs, command):
    page = cli(*command.split(), "--logs", logs, "--format", "html").out
    assert str(logs.parent) not in page
    assert commands_in(page)
    for line in set(commands_in(page)):
        assert cli(*shlex.split(line)[1:]).status == 0, line


def test_a_command_keeps_the_filters(logs):
    page = logmine.report(logs="my logs", model="model-a").to_html()
    assert "logmine report --tool tix --logs 'my logs' --model model-a" in commands_in(page)


@pytest.mark.parametrize("folder", ["elsewhere", "home"])
def test_a_shared_page_has_no_command_that_needs_a_private_path(logs, home, monkeypatch, folder):
    private = shutil.copytree(logs, (home if folder == "home" else logs.parent.parent) / "acme")
    monkeypatch.chdir(home if folder == "home" else logs.parent)
    report = logmine.report("tix", logs=private)
    for shared in (report.to_html(), report.to_markdown()):
        assert "acme" not in shared
        assert "logmine show" not in shared
    assert all(
        line.endswith("acme") or "acme " in line for line in commands_in(report._repr_html_())
    )
    assert commands_in(report._repr_html_())


def test_an_agents_own_folder_is_not_private(logs, home):
    shutil.copytree(logs, home / ".claude" / "projects")
    page = logmine.report("tix", logs="~/.claude/projects").to_html()
    assert "--logs ~/.claude/projects" in commands_in(page)[0]


def test_a_logged_logmine_command_is_left_as_it_was(logs):
    log = Log("s2")
    log.bash("logmine show abc", "Error: no call has the id 'abc'", 4)
    log.write(logs / "s2.jsonl")
    assert "logmine show abc --logs" not in words(logmine.report("logmine", logs=logs).to_html())


def test_a_cause_shows_its_own_message_for_a_call_that_met_two():
    said = "cat: a.env: No such file or directory\nerror: the board is out of date"
    logs = sessions(2, ("cat a.env; tix push", said, 1))
    shown = [
        " ".join(map(str, calls)) for _, calls in panels_of(suggested(logs).to_html()).values()
    ]
    assert any("cat: a.env: No such" in each for each in shown)
    assert any("the board is out of date" in each for each in shown)
