"""Run the notebooks in a real kernel, as they are and with their one line changed."""

import ast
import json
import sys
from datetime import timedelta

import nbformat
import pytest
from nbclient import NotebookClient

from tests.builder import START, Log
from tests.running import ROOT

FOLDER = ROOT / "notebooks"
CHANGED_AT = START + timedelta(days=10)


@pytest.fixture
def execute(home, tmp_path, monkeypatch):
    """Run a notebook, and return each cell's output as text and as HTML, by the cell's id."""
    kernel = tmp_path / "jupyter" / "kernels" / "tested" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps({"argv": argv, "display_name": "tested", "language": "python"}))
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("POLARS_TABLE_WIDTH", "200")

    def run(name, *, folder=FOLDER, settings=None):
        notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
        cells = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
        if settings:
            names, _, _ = cells["settings"].source.partition(" = ")
            cells["settings"].source = f"{names} = {settings!r}"
        NotebookClient(notebook, kernel_name="tested", timeout=300).execute(cwd=folder)

        outputs = [output for cell in cells.values() for output in cell.outputs]
        assert [output.text for output in outputs if output.get("name") == "stderr"] == []
        assert list(home.rglob("*logmine*")) == []
        return shown(cells, "text/plain"), shown(cells, "text/html")

    return run


def shown(cells, form):
    def content(output):
        return output.text if output.output_type == "stream" else output.data.get(form, "")

    return {name: "".join(map(content, cell.outputs)) for name, cell in cells.items()}


def frame_rows(text):
    """The rows of a printed polars frame, with one space between cells."""
    body = text.partition("╡")[2].replace("┆", "").splitlines()
    return [" ".join(line.strip("│").split()) for line in body if line.startswith("│")]


@pytest.fixture
def other_logs(tmp_path):
    """`tix close --force` fails before the change and works after. `jq` never fails."""
    for day in range(20):
        log = Log(f"s{day}", start=START + timedelta(days=day))
        log.bash("tix list --json | jq length", "3")
        if log.now < CHANGED_AT:
            log.bash("tix close 7 --force", "unknown flag: --force", exit=1)
        else:
            log.bash("tix close 7 --force", "Closed 7")
        log.write(tmp_path / "logs" / f"{day}.jsonl")
    return str(tmp_path / "logs")


def test_exploring_the_sample_logs(execute):
    text, html = execute("explore_errors")
    assert "342 of 3,012" in text["ranking"]
    assert "For the tool's author" in text["work-order"]
    assert {row.split()[0] for row in frame_rows(text["savings"])} >= {"tool", "agent"}
    assert html["subcommands"].startswith('<div class="tex2jax_ignore mathjax_ignore">')
    assert "302 of 2,615 calls" in text["report"]
    assert "<svg" in html["report"]
    assert frame_rows(text["subcommands"])[0].startswith("update 340 78")
    assert frame_rows(text["errors"])[0].startswith("interface unknown_flag 89 11")
    assert "masked" in html["show"]
    assert frame_rows(text["sql"])[0] == "update --team 31 15"
    assert frame_rows(text["unclassified"]) == []
    assert frame_rows(text["verdicts"]) == ["logic not_found logic unknown_label 39"]


def test_comparing_the_sample_logs_from_the_root_of_the_repository(execute):
    text, html = execute("baseline_and_after", folder=ROOT)
    assert "210 of 1,324" in text["baseline"]
    assert html["statuses"].startswith('<div class="tex2jax_ignore mathjax_ignore">')
    assert "Improved" in html["comparison"]
    assert "<svg" in html["comparison"]
    assert frame_rows(text["statuses"])[0] == "fixed 7 57 0"
    assert "view unknown_flag --attachments 0 3 new" in frame_rows(text["remaining"])
    assert "improved: -8.7 points" in text["by-time"]
    assert frame_rows(text["subcommands"])[0] == "view 329 53 0.161 333 34 0.102"


def test_exploring_other_logs(execute, other_logs):
    text, _ = execute("explore_errors", settings=("tix", other_logs))
    assert "10 of 40 calls" in text["report"]
    assert "tix close 7 --force" in text["show"]
    assert frame_rows(text["sql"]) == ["close --force 20 10", "list --json 20 0"]
    assert frame_rows(text["verdicts"]) == []


def test_comparing_other_logs_at_a_plain_date(execute, other_logs, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    text, _ = execute("baseline_and_after", settings=("tix", other_logs, str(CHANGED_AT.date())))
    assert "10 of 20 calls" in text["baseline"]
    assert frame_rows(text["statuses"]) == ["fixed 1 10 0"]
    assert "Before: 10 of 20 calls failed\nAfter:  0 of 20 calls failed" in text["by-time"]


def test_exploring_a_tool_without_errors(execute, other_logs):
    text, _ = execute("explore_errors", folder=ROOT, settings=("jq", [other_logs]))
    assert "0 of 20 calls" in text["report"]
    assert text["show"] == ""


def test_comparing_a_tool_without_errors(execute, other_logs):
    text, _ = execute("baseline_and_after", settings=("jq", other_logs, CHANGED_AT.isoformat()))
    assert "inconclusive" in text["by-time"]
    assert frame_rows(text["statuses"]) == []


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_has_no_outputs_one_line_to_change_and_no_private_import(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    cells = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
    assert not any(cell.outputs or cell.execution_count for cell in cells.values())
    assert "\n" not in cells["settings"].source
    code = ast.parse("\n".join(cell.source for cell in cells.values()))
    imports = [node for node in ast.walk(code) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [line for line in map(ast.unparse, imports) if "logmine" in line] == ["import logmine"]
