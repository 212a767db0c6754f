import os

import pytest

from logmine.api import verifying
from logmine.classify.rules.book import load_rulebook
from tests.classify.calls import BOOK
from tests.verification.builds import Bench


@pytest.fixture(autouse=True)
def shared_rules(monkeypatch):
    """Compiling the built-in rules takes longer than most of these tests do."""
    monkeypatch.setattr(verifying, "load_rulebook", lambda own: load_rulebook(own) if own else BOOK)


@pytest.fixture
def bench(tmp_path, store_of):
    if os.name != "posix":
        pytest.skip("the builds are scripts with a #! line")
    return Bench(tmp_path, store_of)
