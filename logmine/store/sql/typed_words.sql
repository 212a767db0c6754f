WITH typed AS (
    SELECT unnest([token] || string_split(subcommand, ' ') || parameters || argv[2:]) AS word
    FROM runs_between($since::BIGINT, $until::BIGINT)
)
SELECT DISTINCT unnest([word] || string_split_regex(word, '[,=]')) FROM typed WHERE word != '';
