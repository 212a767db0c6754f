DELETE FROM internal.archive WHERE id IN (SELECT id FROM staged);
DELETE FROM internal.verdicts WHERE id IN (SELECT id FROM staged);
DELETE FROM internal.invocations WHERE id IN (SELECT id FROM staged);
