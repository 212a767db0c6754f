SELECT to_json({stage: stage, error: fault, example: arg_min(id, (NOT failed, id)), count: count(*)})
FROM (
    SELECT id, fault, failed, if(kind = 'fault', 'judging', 'following_up') AS stage
    FROM internal.verdicts WHERE fault IS NOT NULL
)
GROUP BY stage, fault
ORDER BY stage, fault;
