"""The time of each job through the window, the command line and the library, beside a plain script."""
