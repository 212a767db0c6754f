INSERT INTO internal.verdicts BY NAME
SELECT * EXCLUDE (invocations), len(invocations) AS commands_in_call
FROM (
    SELECT id, argv, ran, failed, seen_with, fault, unnest(verdict)
    FROM staged WHERE verdict IS NOT NULL
);

INSERT INTO internal.invocations BY NAME
SELECT
    * EXCLUDE (leads, leads_ran, leads_failed), list_contains(leads, position) AS is_lead,
    list_contains(leads_ran, position) AS ran, list_contains(leads_failed, position) AS failed
FROM (
    SELECT id, leads, leads_ran, leads_failed, unnest(verdict.invocations, max_depth := 2)
    FROM staged
);

INSERT INTO internal.recoveries BY NAME SELECT id, unnest(each)
FROM (SELECT id, unnest(recoveries) AS each FROM staged);
