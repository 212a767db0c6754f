"""What an ingest did."""

from msgspec import Struct

from logmine.records.fault import Fault


class AgentCount(Struct, frozen=True, kw_only=True):
    files: int
    new_calls: int


class Damage(Struct, frozen=True, kw_only=True):
    path: str
    lines: list[int]


class PassedOver(Struct, frozen=True, kw_only=True):
    path: str
    reason: str


class IngestSummary(Struct, frozen=True, kw_only=True):
    """What an ingest found and added.

    Attributes:
        store: The store's file.
        files: Logs and exports found, changed or not.
        read_files: Those of them that were new or changed, and so were read.
        passed_over: Files that were not read; `passed_over_files` names each, with the reason.
        new_calls: Calls that the store did not hold before.
        stored_calls: Calls that it holds now.
        skipped_lines: Damaged lines in the files that were read; `damaged` says where.
        agents: Files and new calls for each agent. Exports count as files of `export`.
        reclassified: Whether changed rules made logmine judge the stored calls again.
        has_forgotten: Whether `forget` has removed calls, which no ingest brings back.
        faults: Bugs in logmine that cost a file, a call or an opinion, and stopped nothing else.
    """

    store: str
    files: int
    read_files: int
    passed_over: int
    passed_over_files: list[PassedOver] = []
    new_calls: int
    stored_calls: int
    skipped_lines: int
    damaged: list[Damage]
    agents: dict[str, AgentCount]
    reclassified: bool
    has_forgotten: bool
    faults: list[Fault]
    warnings: list[str]
