SELECT count(*) > 0 FROM internal.recoveries WHERE cause_id = $id;
