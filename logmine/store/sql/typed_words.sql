WITH typed AS (
    SELECT unnest([token] || string_split(subcommand, ' ') || parameters || argv[2:]) AS word
    FROM chosen_runs WHERE is_between(started_at, $since::BIGINT, $until::BIGINT)
)
SELECT DISTINCT unnest([word] || string_split_regex(word, '[,=]')) FROM typed WHERE word != '';
