CREATE OR REPLACE TEMP TABLE exported AS
SELECT unnest($calls::JSON::STRUCT(FIELDS(records.call.Call))[], max_depth := 2);
