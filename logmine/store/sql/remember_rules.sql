CREATE OR REPLACE TABLE internal.rules AS
SELECT unnest(entries, max_depth := 2), generate_subscripts(entries, 1) AS position
FROM (SELECT $entries::JSON::STRUCT(FIELDS(classify.rules.reach.RuleEntry))[] AS entries);
