-- An MCP server's tools are its subcommands.
CREATE OR REPLACE TEMP TABLE judged AS
SELECT verdicts.* REPLACE (tool[len($name) + 3:] AS subcommand)
FROM internal.verdicts JOIN internal.archive USING (id)
WHERE starts_with(tool, $name || '__');
