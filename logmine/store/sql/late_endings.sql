SELECT to_json({call: call, ending: ending})
FROM internal.archive AS call JOIN internal.archive AS ending ON ending.id = call.task_id
WHERE call.task_id IS NOT NULL AND ending.tool IS NULL;
