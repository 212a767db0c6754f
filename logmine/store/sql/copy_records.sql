-- What a store knows besides its calls goes from `old` to the file that takes its place.
INSERT INTO internal.forgotten FROM old.internal.forgotten;
INSERT INTO internal.forgotten_sessions FROM old.internal.forgotten_sessions;
INSERT INTO internal.files BY NAME FROM old.internal.files;
