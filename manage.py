#!/usr/bin/env python
"""The `neglectweb` command, run from a checkout."""

import sys

from neglectweb.cli import main

if __name__ == "__main__":
    sys.exit(main())
