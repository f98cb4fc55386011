"""`python -m regulab` is the `regulab` command."""

import sys

from regulab.cli import main

if __name__ == "__main__":
    sys.exit(main())
