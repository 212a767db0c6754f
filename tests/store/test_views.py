import logmine
from tests.builder import Log
from tests.running import rows


def test_retries_lead_from_each_error_to_what_worked(tmp_path, db):
    log = Log()
    log.bash("tix show T-1", "error: unrecognized subcommand 'show'", exit=2)
    log.bash("tix get T-1", "error: unrecognized subcommand 'get'", exit=2)
    log.bash("tix view T-1", "T-1")
    log.bash("pytest", "===== 1 failed, 2 passed in 0.12s =====", exit=1)
    log.bash("frob", "bash: frob: command not found", exit=127)
    logmine.ingest(log.write(tmp_path / "a.jsonl"), db=db)
    query = """
        SELECT failed.command, retry.command, fix.command
        FROM retries JOIN calls AS failed USING (id)
        LEFT JOIN calls AS retry ON retry.id = retry_id LEFT JOIN calls AS fix ON fix.id = fix_id
        ORDER BY failed.started_at
    """
    assert rows(db, query) == [
        ("tix show T-1", "tix get T-1", "tix view T-1"),
        ("tix get T-1", "tix view T-1", "tix view T-1"),
        ("frob", None, None),
    ]


def test_retries_add_up_to_a_reports_cost(sample_store):
    report = logmine.report("lql", db=sample_store)
    frame = logmine.sql("FROM retries JOIN calls USING (id) WHERE program = 'lql'", db=sample_store)
    assert (len(frame), frame["lost_tokens"].sum()) == (report.errors, report.cost.tokens)


def test_usage_counts_a_message_once(tmp_path, db):
    log = Log()
    for command, written in (("a", 3), ("b", 41)):
        usage = {"input_tokens": 10, "cache_read_input_tokens": 100, "output_tokens": written}
        log.bash(command, message="one", usage=usage)
    log.bash("c", usage={"output_tokens": 7})
    logmine.ingest(log.write(tmp_path / "a.jsonl"), db=db)
    query = "SELECT command, usage.* EXCLUDE (id) FROM calls JOIN usage USING (id) ORDER BY 1"
    with logmine.connect(db) as connection:
        found = connection.cursor().execute(query).fetchall()
    assert found == [("a", 5, 50, 20.5), ("b", 5, 50, 20.5), ("c", 0, 0, 7)]
