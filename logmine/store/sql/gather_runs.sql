-- One tool's runs are read from the store once, for all the queries that follow.
CREATE OR REPLACE TEMP TABLE gathered AS FROM runs_of(getvariable('tool').type, getvariable('tool').name);
CREATE OR REPLACE TEMP VIEW chosen_runs AS FROM gathered;
CREATE OR REPLACE TEMP VIEW advised_runs AS FROM gathered;
