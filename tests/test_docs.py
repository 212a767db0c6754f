"""The docs describe what exists, and their examples work."""

import inspect
import json
import re
import shutil

import duckdb
import pytest

import logmine
from logmine.api.selection import Selection
from tests.builder import Log
from tests.running import FIX, ROOT, SAMPLE_LOGS, rows

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), SAMPLE_LOGS / "README.md"])
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def read(page):
    text = page.read_text(encoding="utf-8")
    if page.suffix != ".ipynb":
        return text
    cells = json.loads(text)["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


SQL_PAGE = read(ROOT / "docs" / "sql.md")
PYTHON_PAGE = read(ROOT / "docs" / "python.md")


def blocks(text, language):
    return [body for name, body in FENCE.findall(text) if name == language]


def section(text, title):
    """From a heading to the next one of any level."""
    return re.split(r"\n#+ ", re.split(rf"\n#+ {re.escape(title)}\n", text)[1])[0]


def first_column(text):
    """Every piece of code in the first cell of a table's row."""
    return re.findall(r"`([^`]+)`", " ".join(re.findall(r"^\| (`.*?) \|", text, re.MULTILINE)))


def test_the_sql_page_describes_every_view_and_column_and_no_other(sample_store):
    column = re.compile(r"^\| `(\w+)` \| `([^`]+)` \| \S.* \|$", re.MULTILINE)
    described = [
        (view, name, kind)
        for view in re.findall(r"^## `(\w+)`$", SQL_PAGE, re.MULTILINE)
        for name, kind in column.findall(section(SQL_PAGE, f"`{view}`"))
    ]
    public = """
        SELECT table_name, column_name, data_type FROM information_schema.columns
        WHERE table_catalog = current_database() AND table_schema != 'internal'
        ORDER BY table_name, ordinal_position
    """
    assert described == rows(sample_store, public)
    assert len(first_column(SQL_PAGE)) == len(described)


@pytest.mark.parametrize("query", blocks(SQL_PAGE, "sql"), ids=lambda query: query[7:30].strip())
def test_a_documented_query_finds_something_in_the_sample_logs(query, sample_store):
    found = logmine.sql(query, db=sample_store).rows()
    assert found
    assert all(found[0][:2])


def test_the_documented_sql_commands_run(cli, sample_store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOGMINE_DB", str(sample_store))
    commands = logmine_commands([ROOT / "docs" / "sql.md"], tmp_path)
    assert commands
    for _, words in commands:
        ran = cli(*(SAMPLE_LOGS if word == "sample_logs" else word for word in words))
        assert ran.status == 0, ran.err


def test_the_documented_queries_give_a_reports_figures(sample_store, db, tmp_path):
    log = Log()
    log.bash("lql list && lql view A-1", "A-1")
    log.bash("lql list; lql show A-1", "error: unrecognized subcommand 'show'", exit=2)
    log.bash("lql list | jq '.['", "jq: error: syntax error, unexpected end of file", exit=3)
    log.bash("cd gone && lql list", "bash: cd: gone: No such file or directory", exit=1)
    log.bash("lql list; lql sync && tix sync", exit=1)
    log.bash("lql test", "===== 1 failed, 2 passed in 0.12s =====", exit=1)
    logmine.ingest(log.write(tmp_path / "log.jsonl"), db=db)
    awkward = logmine.report("lql", db=db)
    assert (awkward.workload, awkward.not_run, awkward.unknown) == (1, 1, 1)

    of_program, of_all = blocks(section(SQL_PAGE, "A report's calls and errors"), "sql")
    for store in (sample_store, db):
        for tool, query in (("lql", of_program), (None, of_all)):
            report = logmine.report(tool, db=store)
            assert rows(store, query) == [(report.calls, report.errors)]


def test_another_client_can_read_the_views(sample_store, tmp_path):
    store = shutil.copy(sample_store, tmp_path)
    count = "SELECT count(*) FROM calls JOIN invocations USING (id)"
    with duckdb.connect(store, read_only=True) as client:
        assert client.execute(count).fetchall() == rows(sample_store, count)


def test_the_python_examples_print_what_the_page_shows(tmp_path, monkeypatch, capsys):
    shutil.copytree(SAMPLE_LOGS, tmp_path / "sample_logs")
    monkeypatch.chdir(tmp_path)
    examples = list(zip(blocks(PYTHON_PAGE, "python"), blocks(PYTHON_PAGE, "text"), strict=True))
    assert examples
    names = {}
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output


def test_the_python_page_lists_every_public_name_with_its_own_arguments():
    def written(name):
        item = getattr(logmine, name)
        if inspect.isclass(item):
            return name
        own = [
            "*" * (each.kind is each.VAR_POSITIONAL) + each.name
            for each in inspect.signature(item).parameters.values()
            if each.kind is not each.VAR_KEYWORD and each.name not in ("db", "logs", "rules")
        ]
        return f"{name}({', '.join(own)})"

    listed = first_column(section(PYTHON_PAGE, "Names"))
    assert sorted(listed) == sorted(map(written, logmine.__all__))


def test_the_python_page_lists_every_shared_option():
    assert first_column(section(PYTHON_PAGE, "Shared options")) == list(Selection.__annotations__)


def test_the_python_page_lists_every_field_of_a_report_and_a_comparison(sample_store):
    comparison = logmine.compare("lql", at=FIX, db=sample_store)
    for result in (comparison, comparison.after):
        listed = first_column(section(PYTHON_PAGE, type(result).__name__))
        assert sorted(listed) == sorted(result.to_dict())


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = re.findall(r"^#+ (.+)$", FENCE.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES + NOTEBOOKS, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_leads_to_a_file_and_its_heading(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", read(page)))
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)", prose)
    assert [link for link in links if not resolves(link)] == []


def logmine_commands(pages, folder):
    """Each page's name with the words after `logmine`, found by logmine's own shell parser."""
    log = Log()
    for page in pages:
        for block in blocks(read(page), "sh"):
            log.bash(block, model=page.name)
    query = """
        SELECT model, argv[2:] FROM invocations JOIN calls USING (id)
        WHERE invocations.program = 'logmine' ORDER BY started_at, position
    """
    return logmine.sql(query, logs=log.write(folder / "docs.jsonl")).rows()


def unlisted(words, schema):
    """The command or flags among these words that the schema does not have."""
    flags = [word.strip("[]").partition("=")[0] for word in words if re.match(r"\[?--?\w", word)]
    known = {"--help", "-h"}
    if words[:1] == ["--version"] or set(words) <= known:
        return []
    for command in schema["commands"]:
        path = command["name"].split()
        if words[: len(path)] == path:
            for option in command["options"]:
                known |= {option["name"], *option["aliases"]}
            return [flag for flag in flags if flag not in known]
    return [" ".join(words)]


def test_documented_commands_and_flags_are_in_the_schema(cli, tmp_path):
    schema = cli("schema").json
    commands = logmine_commands(PAGES, tmp_path)
    assert len(commands) > 10
    assert [(page, wrong) for page, words in commands for wrong in unlisted(words, schema)] == []


def test_a_wrong_command_or_flag_in_a_page_would_be_found(cli, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "```sh\nlogmine report -t lql --sinse=7d | head --lines 3  # --not-a-flag\n"
        "cd app && .venv/bin/logmine baseline store v1\nlogmine ingest \\\n  [--tool NAME]\n```\n"
    )
    schema = cli("schema").json
    found = [unlisted(words, schema) for _, words in logmine_commands([page], tmp_path)]
    assert found == [["--sinse"], ["baseline store v1"], ["--tool"]]
