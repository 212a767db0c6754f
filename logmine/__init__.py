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
    from logmine.api.advice import dismiss as dismiss
    from logmine.api.advice import suggest as suggest
    from logmine.api.archive import export as export
    from logmine.api.archive import forget as forget
    from logmine.api.archive import ingest as ingest
    from logmine.api.baselines import delete_baseline as delete_baseline
    from logmine.api.baselines import list_baselines as list_baselines
    from logmine.api.baselines import save_baseline as save_baseline
    from logmine.api.calls import errors as errors
    from logmine.api.calls import show as show
    from logmine.api.comparisons import Comparison as Comparison
    from logmine.api.comparisons import compare as compare
    from logmine.api.instructions import apply as apply
    from logmine.api.instructions import status as status
    from logmine.api.queries import connect as connect
    from logmine.api.queries import sql as sql
    from logmine.api.reports import Report as Report
    from logmine.api.reports import audit as audit
    from logmine.api.reports import report as report
    from logmine.api.result import Result as Result
    from logmine.api.rules import check_rules as check_rules
    from logmine.api.rules import list_rules as list_rules
    from logmine.api.setup import setup as setup
    from logmine.api.verifying import Verification as Verification
    from logmine.api.verifying import verify as verify
    from logmine.failure import ErrorKind as ErrorKind
    from logmine.failure import LogmineError as LogmineError

__version__ = "0.1.0"

_MODULES = {
    "api.advice": ("dismiss", "suggest"),
    "api.instructions": ("apply", "status"),
    "api.archive": ("export", "forget", "ingest"),
    "api.calls": ("errors", "show"),
    "api.baselines": ("delete_baseline", "list_baselines", "save_baseline"),
    "api.comparisons": ("Comparison", "compare"),
    "api.queries": ("connect", "sql"),
    "api.reports": ("Report", "audit", "report"),
    "api.result": ("Result",),
    "api.rules": ("check_rules", "list_rules"),
    "api.setup": ("setup",),
    "api.verifying": ("Verification", "verify"),
    "failure": ("ErrorKind", "LogmineError"),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _MODULES.values() for name in names)

    def __getattr__(name: str) -> object:
        """Import on first use, so that each command pays only for what it needs."""
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"logmine.{module}"), name)
        raise AttributeError(f"module 'logmine' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
