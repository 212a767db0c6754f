INSERT INTO internal.verdicts BY NAME
SELECT * EXCLUDE (invocations), len(invocations) AS commands_in_call
FROM (SELECT id, unnest(verdict) FROM staged WHERE verdict IS NOT NULL);

INSERT INTO internal.invocations BY NAME
SELECT * EXCLUDE (leads), list_contains(leads, position) AS is_lead
FROM (SELECT id, leads, unnest(verdict.invocations, max_depth := 2) FROM staged);
