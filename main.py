"""Starts Leafwise: the window, or the command line if a command is given."""

import sys

from leafwise_gui.launch import main

if __name__ == "__main__":
    sys.exit(main())
