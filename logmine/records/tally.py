"""Counts over a whole store, for the ranking of all tools."""

from __future__ import annotations

from msgspec import Struct


class Tally(Struct, frozen=True, kw_only=True):
    """One program or tool, counted as its own report counts it."""

    tool: str
    is_program: bool  # run from a shell, as against a built-in or MCP tool
    sessions: list[tuple[int, int]]  # (calls, errors) of each session in which it ran
    interface: int
    masked: int
    workload: int
    not_run: int
    unknown: int


class Totals(Struct, frozen=True, kw_only=True):
    """Whole calls, each counted once however many programs it ran."""

    calls: int  # those that ran
    errors: int  # without workload
    sessions: int
    workload: int
    not_run: int
    unknown: int
    unblamed: int  # errors with no program to blame
