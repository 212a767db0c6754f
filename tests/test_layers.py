"""Imports point one way, as docs/architecture.md says."""

import ast

import pytest

from tests.running import ROOT

LAYERS = [
    "failure", "nearest", "records", "readers", "redact", "shell", "grammar", "classify",
    "store", "ingestion", "analysis", "render", "api", "cli",
]  # fmt: skip
SOURCES = [path for path in (ROOT / "logmine").rglob("*.py") if path.parent.name != "logmine"]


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


def layers_that_import(prefix):
    return {
        path.relative_to(ROOT).parts[1]
        for path in SOURCES
        if any(f"{name}.".startswith(f"{prefix}.") for name in imports(path))
    }


def test_every_package_has_its_place():
    assert {path.relative_to(ROOT).parts[1] for path in SOURCES} <= set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_no_layer_imports_a_later_one(layer):
    assert layers_that_import(f"logmine.{layer}") <= set(LAYERS[LAYERS.index(layer) :])


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        ("duckdb", {"store"}),
        ("typer", {"cli"}),
        ("logmine.readers", {"readers", "ingestion", "api"}),
        ("subprocess", {"ingestion", "api"}),  # workers, and git
        ("socket", set()),
        ("urllib.request", set()),
    ],
)
def test_only_these_layers_use(name, layers):
    assert layers_that_import(name) == layers


def test_the_analyses_never_see_the_store():
    assert "analysis" not in layers_that_import("logmine.store")
