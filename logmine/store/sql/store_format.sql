SELECT max(format) FROM internal.store;
