UPDATE internal.store SET fingerprint = $fingerprint;
