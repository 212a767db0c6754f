UPDATE internal.store SET fingerprint = $fingerprint, redactor = $redactor;
