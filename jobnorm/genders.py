"""G reads a job's feminine and masculine names as one word, so that they cannot get different codes."""

_ENDINGS = ("woman", "person")
SAME_WORD = {
    "actress": "actor",
    "authoress": "author",
    "barmaid": "barman",
    "busgirl": "busboy",
    "comedienne": "comedian",
    "conductress": "conductor",
    "cowgirl": "cowboy",
    "draftsman": "drafter",
    "forelady": "foreman",
    "headmistress": "headmaster",
    "hostess": "host",
    "hostesses": "hosts",
    "landlady": "landlord",
    "laundress": "launderer",
    "manageress": "manager",
    "masseuse": "masseur",
    "mistress": "master",
    "postmistress": "postmaster",
    "priestess": "priest",
    "proprietress": "proprietor",
    "repairman": "repairer",
    "saleslady": "salesman",
    "sculptress": "sculptor",
    "seamster": "seamstress",
    "shepherdess": "shepherd",
    "stewardess": "steward",
    "usherette": "usher",
    "waitress": "waiter",
    "waitresses": "waiters",
}


def with_one_ending(text: str) -> str:
    """Read saleswoman and salesperson as salesman. Every word of `text` must have a space after it."""
    for ending in _ENDINGS:
        text = text.replace(f"{ending} ", "man ")
    return text
