WITH chosen AS (
    SELECT outcome, kind, ran, failed, program, tool_type, started_at, undated, is_unreported
    FROM chosen_runs WHERE is_lead AND is_between(started_at, $since::BIGINT, $until::BIGINT)
)
SELECT to_json({
    calls: count(*) FILTER (ran),
    workload: count(*) FILTER (outcome = 'error' AND NOT failed),
    not_run: count(*) FILTER (outcome = 'not_run'),
    unknown: count(*) FILTER (outcome = 'unknown'),
    unreported: count(*) FILTER (ran AND is_unreported),
    unblamed: count(*) FILTER (failed AND program IS NULL),
    undated: count(*) FILTER (ran AND started_at IS NULL),
    stand_ins: count(*) FILTER (ran AND undated),
    has_whole_lines: count(*) FILTER (ran AND tool_type = 'shell') > 0,
    set_aside: ARRAY(
        SELECT {outcome: outcome, kind: reason, calls: calls}
        FROM (
            SELECT outcome, coalesce(kind, 'unreported') AS reason, count(*) AS calls
            FROM chosen WHERE NOT ran GROUP BY ALL
        )
        ORDER BY outcome, calls DESC, reason
    ),
    first_call: iso(min(started_at) FILTER (ran)),
    last_call: iso(max(started_at) FILTER (ran)),
    last_logged: iso(max(started_at))
})
FROM chosen;
