"""Find out from coding agents' logs how often calls to a tool fail, why, and what to change.

    import logmine

    logmine.ingest()
    logmine.report("gh", since="30d")

The names below are the public API. Every submodule is private, and may change.
"""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` would take longer than all the rest
if TYPE_CHECKING:
    from logmine.api.advice import dismiss, suggest
    from logmine.api.archive import export, forget, ingest
    from logmine.api.calls import errors, show
    from logmine.api.comparisons import (
        Comparison,
        compare,
        delete_baseline,
        list_baselines,
        save_baseline,
    )
    from logmine.api.instructions import apply, status
    from logmine.api.queries import connect, sql
    from logmine.api.reports import Report, audit, report
    from logmine.api.result import Result
    from logmine.api.rules import check_rules, list_rules
    from logmine.api.setup import setup
    from logmine.api.verifying import Verification, verify
    from logmine.failure import ErrorKind, LogmineError

__version__ = "0.1.0"

__all__ = [
    "Comparison",
    "ErrorKind",
    "LogmineError",
    "Report",
    "Result",
    "Verification",
    "apply",
    "audit",
    "check_rules",
    "compare",
    "connect",
    "delete_baseline",
    "dismiss",
    "errors",
    "export",
    "forget",
    "ingest",
    "list_baselines",
    "list_rules",
    "report",
    "save_baseline",
    "setup",
    "show",
    "sql",
    "status",
    "suggest",
    "verify",
]

_MODULES = {
    "api.advice": ("dismiss", "suggest"),
    "api.instructions": ("apply", "status"),
    "api.archive": ("export", "forget", "ingest"),
    "api.calls": ("errors", "show"),
    "api.comparisons": (
        "Comparison",
        "compare",
        "delete_baseline",
        "list_baselines",
        "save_baseline",
    ),
    "api.queries": ("connect", "sql"),
    "api.reports": ("Report", "audit", "report"),
    "api.result": ("Result",),
    "api.rules": ("check_rules", "list_rules"),
    "api.setup": ("setup",),
    "api.verifying": ("Verification", "verify"),
    "failure": ("ErrorKind", "LogmineError"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, so that each command pays only for what it needs."""
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"logmine.{module}"), name)
        raise AttributeError(f"module 'logmine' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
