INSERT INTO internal.archive BY NAME SELECT unnest(call), digest FROM staged;
