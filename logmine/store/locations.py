"""Where logmine keeps its data and looks for its settings."""

import os
from pathlib import Path

import platformdirs

_STORE_NAME = "store.duckdb"


def data_folder() -> Path:
    return platformdirs.user_data_path("logmine", appauthor=False)


def baselines_folder() -> Path:
    return data_folder() / "baselines"


def default_store_path() -> Path:
    return store_path(data_folder() / _STORE_NAME)


def store_path(given: str | os.PathLike[str] | None = None) -> Path:
    """The real file, since renaming a new version over a link would replace the link."""
    path = given or os.environ.get("LOGMINE_DB") or data_folder() / _STORE_NAME
    return Path(os.path.realpath(os.path.expanduser(path)))


def beside(store: Path, ending: str) -> Path:
    return store.with_name(f"{store.name}.{ending}")


def scratch_path(store: Path) -> Path:
    """The folder in which a writer prepares the store's next version."""
    return beside(store, "logmine-draft")


def rules_path(given: str | os.PathLike[str] | None = None) -> Path | None:
    if path := given or os.environ.get("LOGMINE_RULES"):
        return Path(os.path.abspath(os.path.expanduser(path)))
    return default_rules_path() if default_rules_path().exists() else None


def default_rules_path() -> Path:
    return platformdirs.user_config_path("logmine", appauthor=False) / "rules.toml"
