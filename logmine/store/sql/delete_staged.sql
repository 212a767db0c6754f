DELETE FROM internal.archive WHERE id IN (SELECT id FROM staged);
UPDATE internal.verdicts SET seen_with = NULL WHERE id IN (SELECT id FROM staged);
