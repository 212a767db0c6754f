-- What a store keeps of the calls in `doomed`, for remember_forgotten.sql.
SELECT
    to_json(list_distinct(list(id) || list(task_id))),
    to_json(
        list(DISTINCT {key: md5(agent || ' ' || session_id), origin: origin})
        FILTER (is_call AND session_id != '')
    )
FROM doomed;
