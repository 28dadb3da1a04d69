from pagepith.cli.main import main

raise SystemExit(main())
