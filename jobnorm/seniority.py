"""The level that a title's words state."""

import re

from jobnorm.results import Seniority

_EXECUTIVES = (
    "vp|svp|evp|avp|rvp|gvp|vice ?pres\\w*|president"
    "|ceo|cfo|coo|cto|cio|cmo|ciso|chro|cpo|cro|cdo|cco|cso|cno|cao"
)
_SERVED = rf"(?:\w+ ){{0,3}}?(?:{_EXECUTIVES}|chief(?: \w+){{1,3}} officer|director|principal)s?"

# Phrases in which a level's word means something else: another person, a customer, a metal, a craft.
_NOT_A_LEVEL = re.compile(
    r"\b(?:"
    + "|".join(
        [
            rf"(?:to|supporting|(?:office|assistant|secretary) (?:of|for) the|office of) {_SERVED}.*",
            rf"(?:{_EXECUTIVES}|director|principal)s? (?:office|suite|assistant|secretary)(?= ,|$)",
            r"senior (?:living|care|caregiver|center|centre|citizens?"
            r"|services?(?= ,|$| (?:coord|dir|spec|aide))"
            r"|housing|home ?care|home(?= ,|$| helper)|companion|high|school|nutrition|meals?|apartments?"
            r"|community(?= ,|$)|communities|adults?|day|move|sitter|secondary|year)",
            r"(?:for|with|of) (?:a )?senior(?= ,|$)",
            r"(?:school|college|rising) (?:senior|junior)(?= ,|$)",
            r"(?:junior|jr) (?:sr |senior )?(?:high|school|college|varsity|kindergarten|league|achievement"
            r"|rotc|golf|tennis)",
            r"lead (?:gen|generation|generator|qualification|qualifier|abatement|paint|based|poisoning|hazard"
            r"|risk assessor|removal|burner|acid|nurturing|management|conversion|response|smelter|caster"
            r"|vocalist|singer|guitarist|actor|actress|development rep\w*)",
            r"(?:asbestos(?: and| ,)?|sales(?= lead gen)) lead",
            r"(?:school|assistant|asst|vice|deputy|elementary|secondary|campus|academy|interim|acting)"
            r" principal(?! (?:\w+ )?(?:engineer|scientist|consultant|architect|analyst))",
            r"principal(?: ,| of| for| at)?(?: \w+){0,3}"
            r" (?:school|elementary|academy|high|middle|k 12)(?= ,|$)",
            r"principal investigator",
            r"^principal$",
            r"(?:funeral|film|movie|stage|theat(?:er|re)|casting|choir|choral|band|music|musical|art|cruise"
            r"|video|tv|television|newscast|animation|orchestra|traffic|tour) director",
            r"director of photography",
            r"board of director",
            r"cro(?! ?$)|(?<=, )cro|cpo(?= \w)",
        ]
    )
    + r")\b"
)
_CHIEF = re.compile(r"\bchief (?:executive|exec|(?!petty|warrant|deck)(?:\w+ ){1,4}(?:officer|ofcr|offcr))\b")
_LEVELS: dict[Seniority, str] = {  # The first that a title has wins.
    "intern": "intern|interns|internship|internships",
    "executive": _EXECUTIVES.replace("vice ?pres\\w*", "vicepresident|vpres"),
    "director": "director|dir|directr",
    "lead": "lead|principal|prin|princ|teamlead|techlead",
    "senior": "senior|sr|snr|senoir|seinor|snior|senor|sinior",
    "junior": "junior|jr|jnr",
}
_PHRASES: dict[str, tuple[Seniority, re.Pattern[str]]] = {  # By a word that they hold.
    "chief": ("executive", _CHIEF),
    "vice": ("executive", re.compile(r"\bvice pres")),
    "head": ("director", re.compile(r"\bhead of (?!household)")),
    "leader": ("lead", re.compile(r"\b(?:team|tech|technical|shift|crew) leader\b")),
    "entry": ("junior", re.compile(r"\bentry level\b")),
    "op": ("intern", re.compile(r"\bco op(?= ,|$| student)")),
}
_LEVEL_OF = {word: level for level, words in _LEVELS.items() for word in words.split("|")}
_CUES = frozenset([*_LEVEL_OF, *_PHRASES])
_ORDER = list(_LEVELS)


def seniority_of(cleaned: str) -> Seniority | None:
    """The highest level stated in a clean title, except that an intern is an intern."""
    if _CUES.isdisjoint(cleaned.split()):
        return None
    text = _NOT_A_LEVEL.sub(",", cleaned)
    cues = _CUES.intersection(text.split())
    levels = [_LEVEL_OF[cue] for cue in cues if cue in _LEVEL_OF]
    levels += [_PHRASES[cue][0] for cue in cues if cue in _PHRASES and _PHRASES[cue][1].search(text)]
    return min(levels, key=_ORDER.index, default=None)
