SELECT EXISTS (
    FROM store.internal.archive SEMI JOIN doomed USING (id)
    WHERE (started_at >= $until::BIGINT) IS NOT true
      AND regexp_matches(concat_ws(' ', tool, command, executed_command), $pattern)
);
