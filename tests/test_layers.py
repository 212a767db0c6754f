"""Imports point one way, as docs/architecture.md says."""

import ast
from graphlib import TopologicalSorter

import pytest

from logmine.ingestion.fingerprints import READING_SOURCES, VERDICT_SOURCES
from tests.running import ROOT

# The parts of each package, of which none may import a later one.
ORDERS = {
    "logmine": [
        "failure", "nearest", "phrasing", "files", "records", "redact", "readers", "shell",
        "grammar", "classify", "recovery", "advice", "store", "installation", "analysis",
        "verification", "ingestion", "render", "api", "cli", "hook",
    ],
    "logmine.classify": [
        "rules", "line", "wording", "causes", "blame", "tools", "invocations", "verdicts",
        "examples",
    ],
    "logmine.analysis": [
        "stats", "advising", "reports", "compare", "status",
    ],
    "logmine.recovery": [
        "knowledge", "attempts", "causes", "arguments", "edits", "safety", "search", "steps",
        "texts", "costs", "threads",
    ],
}  # fmt: skip


def imports(path):
    """What a file imports when it runs, at the top or inside a function."""
    pending = [ast.parse(path.read_text(encoding="utf-8"))]
    for node in pending:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            pending += ast.iter_child_nodes(node)


IMPORTS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): set(imports(path))
    for path in (ROOT / "logmine").rglob("*.py")
    if path.stem not in ("__init__", "__main__") or path.parent.name != "logmine"
}


def is_inside(name, package):
    return f"{name}.".startswith(f"{package}.")


def part_of(module, package):
    return module.removeprefix(f"{package}.").partition(".")[0]


def modules_used_by(module):
    return {each for name in IMPORTS[module] for each in IMPORTS if is_inside(name, each)}


def layers_that_import(prefix, package="logmine"):
    return {
        part_of(module, package)
        for module, names in IMPORTS.items()
        if is_inside(module, package) and any(is_inside(name, prefix) for name in names)
    }


@pytest.mark.parametrize("package", ORDERS)
def test_every_part_has_its_place(package):
    parts = {part_of(module, package) for module in IMPORTS if is_inside(module, package)}
    assert parts - {"__init__"} == set(ORDERS[package])


@pytest.mark.parametrize(
    ("package", "part"), [(package, part) for package in ORDERS for part in ORDERS[package]]
)
def test_no_part_imports_a_later_one(package, part):
    order = ORDERS[package]
    assert layers_that_import(f"{package}.{part}", package) <= set(order[order.index(part) :])


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: modules_used_by(module) for module in IMPORTS}
    assert set(TopologicalSorter(graph).static_order()) == set(IMPORTS)  # or `CycleError`


def left_out(needed, fingerprinted):
    for module in needed:
        needed += modules_used_by(module) - set(needed)
    sources = [f"logmine.{name.removesuffix('.py').replace('/', '.')}" for name in fingerprinted]
    return {name for name in needed if not any(is_inside(name, each) for each in sources)}


def test_whatever_verdicts_depend_on_is_in_their_fingerprint():
    needed = ["logmine.classify.verdicts", "logmine.classify.rules.book", "logmine.store.rows"]
    needed += ["logmine.recovery.threads"]
    # That one only reports a mistake in a rules file.
    assert left_out(needed, VERDICT_SOURCES) == {"logmine.failure"}


def test_whatever_readers_depend_on_is_in_their_fingerprint():
    readers = [module for module in IMPORTS if is_inside(module, "logmine.readers")]
    assert left_out(readers, READING_SOURCES) == set()


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("duckdb", {"store"}),
        ("typer", {"cli"}),
        ("logmine.readers", {"readers", "ingestion", "api"}),
        # They start builds, workers, git, and an ingest.
        ("subprocess", {"verification", "ingestion", "api", "hook"}),
        ("socket", set()),
        ("urllib.request", set()),
    ],
)
def test_only_these_layers_use(name, layers):
    assert layers_that_import(name) == layers


def test_statistics_never_see_the_store():
    assert "stats" not in layers_that_import("logmine.store", "logmine.analysis")
