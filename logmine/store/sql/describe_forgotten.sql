SELECT to_json({
    project: project,
    calls: count(*),
    sessions: count(DISTINCT (agent, session_id)),
    first_call: strftime(epoch_ms(min(started_at)), '%Y-%m-%dT%H:%M:%S.%gZ'),
    last_call: strftime(epoch_ms(max(started_at)), '%Y-%m-%dT%H:%M:%S.%gZ')
})
FROM doomed
WHERE is_call
GROUP BY project
ORDER BY count(*) DESC, project;
