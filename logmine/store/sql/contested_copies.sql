SELECT to_json({is_stored: true, call: archive}) FROM internal.archive SEMI JOIN contested USING (id)
UNION ALL
SELECT to_json({is_stored: false, call: call}) FROM contenders;
