SELECT to_json({
    calls: count(*) FILTER (outcome IN ('ok', 'error')),
    errors: count(*) FILTER (outcome = 'error' AND category != 'workload'),
    sessions: count(DISTINCT (agent, session_id)) FILTER (outcome IN ('ok', 'error')),
    workload: count(*) FILTER (outcome = 'error' AND category = 'workload'),
    not_run: count(*) FILTER (outcome = 'not_run'),
    unknown: count(*) FILTER (outcome = 'unknown'),
    unblamed: count(*) FILTER (outcome = 'error' AND category != 'workload' AND program IS NULL)
})
FROM internal.verdicts JOIN scoped USING (id);
