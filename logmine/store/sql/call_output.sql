SELECT output FROM internal.archive WHERE id = $id;
