from logmine.cli.main import main

raise SystemExit(main())
