"""Put made-up uses into a real store in memory, with the verdicts that the test gave them."""

from collections import defaultdict
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec.structs import replace

from logmine.analysis.reports.errors import ErrorFilter, list_errors
from logmine.analysis.reports.report import measure
from logmine.records.call import Call
from logmine.records.scope import Scope
from logmine.records.use import ToolType
from logmine.records.verdict import Invocation, Outcome, Verdict
from logmine.recovery.search import threads_of
from logmine.recovery.threads import recoveries_in
from logmine.render.suggestions import suggestions_of
from logmine.store import loading
from logmine.store.engine import new_connection, run
from logmine.store.queries import choose_scope, milliseconds, uses_of
from logmine.store.rows import thread_rows
from tests.advice.pure import book


@cache
def _connection():
    connection = new_connection()
    connection.execute("ATTACH ':memory:' AS store; USE store; SET threads = 1")
    run(connection, "create_archive")
    run(connection, "create_verdicts")
    return connection


def _judged(use, copy):
    fields = msgspec.structs.asdict(use)
    fields |= {name: milliseconds(fields[name]) for name in ("started_at", "finished_at")}
    fields |= {"shell": use.command and "bash", "id": f"{use.id}-{copy}" if copy else use.id}
    runs = [*use.invocations]
    runs += [Invocation(outcome=Outcome.OK, position=0, argv=())] * (use.commands_in_call - 1)
    fields["invocations"] = tuple(replace(run, position=n) for n, run in enumerate(runs))
    return [
        record(**{name: fields[name] for name in record.__struct_fields__ if name in fields})
        for record in (Call, Verdict)
    ]


def threads(uses):
    copies = defaultdict(count)  # a test may give one use several times
    return threads_of(_judged(use, next(copies[use.id])) for use in uses)


def stored(uses, scope=None):
    """It replaces the uses stored before. The last use's tool is the one chosen."""
    connection = _connection()
    for table in ("archive", "verdicts", "invocations", "recoveries"):
        connection.execute(f"TRUNCATE internal.{table}")
    with TemporaryDirectory() as folder:
        rows = [
            row for each in threads(uses) for row in thread_rows(each, recoveries_in(each, book()))
        ]
        (Path(folder) / "rows.json").write_bytes(b"".join(rows))
        loading._stage(connection, [Path(folder) / "rows.json"])
    run(connection, "insert_calls")
    run(connection, "insert_verdicts")
    tool_type = uses[-1].tool_type if uses else "program"
    name = {"program": "tix", "server": "mcp__tix"}.get(tool_type, "Bash")
    choose_scope(connection, Scope())
    return uses_of(connection, scope or Scope(), ToolType(tool_type.replace("shell", "tool")), name)


def report_of(uses, scope=None, **options):
    found = measure("tix", stored(uses, scope), **options)
    return replace(found.report, suggestions=suggestions_of(found.advice.lessons, "tix"))


def errors_of_tix(uses, **filters):
    unset = dict.fromkeys(ErrorFilter.__struct_fields__) | {"tool": "tix", "masked": False}
    return list_errors(uses, ErrorFilter(**unset | filters))
