SELECT EXISTS (FROM internal.archive WHERE starts_with(tool, $server || '__'));
