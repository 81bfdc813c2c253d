"""The HTTP service, its web page and the `jobnorm` command."""
