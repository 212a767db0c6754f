-- The filters of records/scope.py, with every name already resolved. NULL means no filter.
SET VARIABLE scope = {
    since: $since::BIGINT, until: $until::BIGINT,
    projects: $projects::VARCHAR[], excluded_projects: $excluded_projects::VARCHAR[],
    models: $models::VARCHAR[], agents: $agents::VARCHAR[]
};
