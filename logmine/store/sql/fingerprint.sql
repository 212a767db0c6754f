SELECT fingerprint FROM internal.store;
