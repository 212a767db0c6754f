-- A forgotten call shows its session when its log is read again, which is all that a store of
-- format 2 can learn it from.
INSERT INTO internal.forgotten_sessions
SELECT md5(call.agent || ' ' || call.session_id), 1, max(call.started_at) + 1
FROM staged SEMI JOIN internal.forgotten USING (id)
WHERE call.origin <= 1 AND call.tool IS NOT NULL AND call.session_id != ''
GROUP BY ALL
EXCEPT FROM internal.forgotten_sessions;

-- Another kind of file gives the same calls other ids: see `Origin` in records/call.py. So its calls
-- are kept out by their session, up to the time `until` if there is one.
DELETE FROM staged
WHERE id IN (FROM internal.forgotten) OR EXISTS (
    FROM internal.forgotten_sessions AS gone
    WHERE key = md5(call.agent || ' ' || call.session_id)
      AND greatest(gone.origin, 1) != greatest(call.origin, 1)
      AND (call.undated OR (call.started_at >= until) IS NOT true)
);
