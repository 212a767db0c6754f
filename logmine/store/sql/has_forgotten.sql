SELECT EXISTS (FROM internal.forgotten);
