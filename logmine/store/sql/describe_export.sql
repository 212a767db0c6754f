SELECT to_json({
    calls: count(*) FILTER (tool IS NOT NULL),
    sessions: count(DISTINCT (agent, session_id)) FILTER (tool IS NOT NULL),
    projects: coalesce(list(DISTINCT project ORDER BY project) FILTER (project IS NOT NULL), []),
    commands: count(command),
    outputs: count(*) FILTER (output != ''),
    first_call: strftime(epoch_ms(min(started_at)), '%Y-%m-%dT%H:%M:%S.%gZ'),
    last_call: strftime(epoch_ms(max(started_at)), '%Y-%m-%dT%H:%M:%S.%gZ')
})
FROM exported;
