import sys

from efire.cli import main

sys.exit(main())
