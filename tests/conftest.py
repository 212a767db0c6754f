import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

HOME_VARIABLES = (
    "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
    "WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA",
)  # fmt: skip
LOCATION_PREFIXES = ("CLAUDE_", "CODEX_", "GEMINI_", "OPENCODE_", "XDG_", "LOGMINE_", "GIT_")


def isolate(patch, folder):
    for name in list(os.environ):
        if name.startswith(LOCATION_PREFIXES) or name in ("COLUMNS", "FORCE_COLOR"):
            patch.delenv(name)
    for name in HOME_VARIABLES:
        patch.setenv(name, str(folder))


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    """Keep shared fixtures, too, away from the logs and settings of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def home(session_home, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    isolate(monkeypatch, folder)
    return folder
