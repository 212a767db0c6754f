-- Some clients write `_` for `-` in an MCP name. A server or tool goes by one of its spellings:
-- one that has worked, and of those the one with hyphens.
CREATE OR REPLACE TEMP VIEW spellings AS
WITH logged AS (
    SELECT
        tool, regexp_extract(tool, '^(mcp__.+?)__', 1) AS server, tool[len(server) + 3:] AS own,
        NOT bool_or(status IN ('succeeded', 'unreported')) AS is_unproven
    FROM store.internal.archive
    WHERE starts_with(tool, 'mcp__')
    GROUP BY tool
)
SELECT
    tool,
    first(server) OVER (PARTITION BY replace(server, '-', '_') ORDER BY is_unproven, server) AS server,
    first(own) OVER (PARTITION BY replace(tool, '-', '_') ORDER BY is_unproven, own) AS server_tool
FROM logged
WHERE server != '';
