-- A file that gives calls ids of its own yields to a better file of the same session: see `Origin`
-- in records/call.py.
CREATE OR REPLACE TEMP TABLE lesser AS
SELECT copy.id
FROM internal.archive AS copy
SEMI JOIN internal.archive AS better
    ON better.agent = copy.agent AND better.session_id = copy.session_id
    AND better.origin < copy.origin
WHERE copy.origin > 1 AND copy.session_id != '';

DELETE FROM internal.archive WHERE id IN (SELECT id FROM lesser);
DELETE FROM internal.verdicts WHERE id IN (SELECT id FROM lesser);
DELETE FROM internal.invocations WHERE id IN (SELECT id FROM lesser);
DELETE FROM internal.recoveries WHERE id IN (SELECT id FROM lesser);
