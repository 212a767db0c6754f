DELETE FROM staged
WHERE rowid NOT IN (
    SELECT min(staged.rowid)
    FROM staged ANTI JOIN internal.archive USING (id, digest)
    GROUP BY id, digest
);

CREATE OR REPLACE TEMP TABLE contested AS
SELECT id FROM staged GROUP BY id HAVING count(*) > 1
UNION
SELECT id FROM staged SEMI JOIN internal.archive USING (id);

CREATE OR REPLACE TEMP TABLE contenders AS SELECT call FROM staged SEMI JOIN contested USING (id);

DELETE FROM staged WHERE id IN (FROM contested);
