-- A follow-up depends on the whole thread. So a thread is judged again if its calls were not all
-- judged together: one has come, gone or changed since. See `seen_with` in store/rows.py.
-- One that met a fault gets another try too.
CREATE OR REPLACE TEMP TABLE stale AS
SELECT unnest(list(id)) AS id
FROM internal.archive LEFT JOIN internal.verdicts USING (id)
WHERE tool IS NOT NULL
GROUP BY agent, session_id, subagent_id
HAVING count(seen_with) < count(*) OR min(seen_with) != max(seen_with)
    OR min(seen_with) >> 32 != count(*) OR count(fault) > 0;

DELETE FROM internal.verdicts WHERE id IN (FROM stale);
DELETE FROM internal.invocations WHERE id IN (FROM stale);
DELETE FROM internal.recoveries WHERE id IN (FROM stale);
