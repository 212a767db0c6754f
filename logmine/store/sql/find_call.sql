-- Two matches are enough to show that a prefix is ambiguous. A whole id beats those it starts.
SELECT id
FROM internal.archive
WHERE tool IS NOT NULL AND (starts_with(id, $prefix) OR starts_with(call_id, $prefix))
QUALIFY rank() OVER (ORDER BY $prefix IN (id, call_id) DESC) = 1
ORDER BY id
LIMIT 2;
