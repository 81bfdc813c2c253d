"""One module for each command of `jobnorm`."""
