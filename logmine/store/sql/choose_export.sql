-- All of the archive, with the results whose requests may be in somebody else's export.
CREATE OR REPLACE TEMP VIEW exported AS SELECT * EXCLUDE (digest) FROM store.internal.archive;
