-- Counts go by `chosen_runs`, and advice by `advised_runs`. See also gather_runs.sql.
CREATE OR REPLACE TEMP VIEW chosen_runs AS FROM runs_of('tool', NULL::VARCHAR);
CREATE OR REPLACE TEMP VIEW advised_runs AS FROM runs_of('any', NULL::VARCHAR);
