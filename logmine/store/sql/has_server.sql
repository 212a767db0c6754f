SELECT EXISTS (FROM spellings WHERE replace(server, '-', '_') = replace($server, '-', '_'));
