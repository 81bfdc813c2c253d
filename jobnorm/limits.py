"""The limits that every interface shares."""

MAX_TITLE = 512  # Characters.
MAX_DESCRIPTION = 50_000
MAX_K = 100
