SELECT to_json({
    calls: count(*) FILTER (tool IS NOT NULL),
    sessions: count(DISTINCT (agent, session_id)) FILTER (tool IS NOT NULL),
    projects: list_sort(list_distinct(
        coalesce(list(DISTINCT project), [])
        || coalesce(list(DISTINCT cwd) FILTER (starts_with(cwd, project) IS NOT true), [])
    )),
    commands: count(command),
    outputs: count(*) FILTER (output != ''),
    first_call: strftime(epoch_ms(min(started_at)), '%Y-%m-%dT%H:%M:%S.%gZ'),
    last_call: strftime(epoch_ms(max(started_at)), '%Y-%m-%dT%H:%M:%S.%gZ')
})
FROM exported;
