""" "Remember this", in the common languages."""

import re

from openmem.extraction.patterns import Phrases

# Imperatives only: "I remember" and "do you remember" ask for nothing.
_VERBS = r"""remember(?! (?:me|when|how|what|where|why|who|to(?! always| never))\b)|memori[sz]e|(?:keep|bear) in mind
    |note (?:down|for (?:the )?(?:future|later))|for future reference
    |(?:save|store|add|commit|put) (?:this |that |it )?(?:to|in) (?:your )?(?:long-term )?memory
    |merke? dir|merken sie sich|onthoud?|kom ihåg|souviens-toi|rappelle-toi|retiens|retenez|recuerda|recuérdalo
    |acuérdate|recordá|lembre-se|lembra-te|lembre|ricorda(?:ti|lo)?|tieni a mente|ține minte|reține
    |(?:za)?pamatuj(?:te)?(?: si)?|zapamätaj si|(?:za)?pamiętaj(?: sobie)?|zapamti|jegyezd meg|(?:за)?помни(?:те)?
    |запам['ʼ]?ятай(?:те)?|θυμήσου|να θυμάσαι|unutma(?:yın)?|hatırla|aklında (?:tut|bulunsun|olsun)|ingat(?:lah)?
    |hãy nhớ|ghi nhớ|tandaan|kumbuka|تذكّ?ر|זכור|תזכור|(?:به )?یاد(?:ت باشه| داشته باش)"""
# These also remind of a task, so they count only before a whole statement.
_REMINDERS = r"""(?:don'?t|do not|never) forget|make a note|take note|denk (?:daran|dran)|vergiss nicht|vergeet niet
    |husk|muista|n'oublie(?:z)? pas|ten en cuenta|no olvides|não (?:se )?esqueça|ne felejtsd el|имей в виду|nhớ"""
_FILLERS = r"""please|pls|ok|okay|and|also|oh|hey|btw|but|so|just|now|always|(?:can|could|will) you|i (?:want
    |need) you to
    |bitte|und|por favor|y|per favore|prosím|proszę|lütfen|bunu|şunu|пожалуйста|и|tolong|s'il te plaît"""
_THAT = r"that|dass|daß|dat|att|at|että|que|de que|che|că|že|że|da|hogy|что|що|ότι|ki|bahwa|rằng|là|أن"
_THIS = r"""this|that|it|these|the following|das|es|dit|ça|ceci|cela|esto|eso|isso|isto|questo|to|toto|tohle|это|це"""
_OPENING = Phrases(
    rf"""(?:^|[,;:—–-] |\b(?=(?:and|but|please) ))\W{{0,3}}(?:(?:{_FILLERS}),? ){{0,4}}
        (?:{_VERBS}|(?:{_REMINDERS})(?=[:,]| (?:{_THAT})\b))(?![\w'-])(?: please| bitte)?
        (?P<lead>(?: (?:{_THIS}))?(?: for (?:later|next time|the future))? ?[:：]\s*|,? (?:{_THAT}) |,\s*)?
        |(?:^|[，。：,\s])(?:请|請|你|帮我|幫我|要|给我){{0,3}}(?:记住|記住|记一下|記一下|牢记|牢記)(?![了密])(?P<colon>[：:，,]\s*)?"""
)
# Languages in which the verb comes last, or that set off no words.
_ANYWHERE = Phrases(
    r"""기억\s?(?:해|하세요|하십시오)\s?(?:줘|주세요|둬|두세요|라)?(?!\w)|잊지\s?마|(?:覚えて|憶えて|記憶して)(?:おいて|ください|ね|[。、：:]|$)
        |忘れないで|याद (?:रखना|रखो|रखें|रखिए)|মনে রেখো|จำไว้|\b(?:unutma|hatırla|aklında (?:tut|bulunsun|olsun))\b"""
)
_NOTHING_MORE = Phrases(
    rf"(?:\W|\b(?:{_THIS}|{_FILLERS}|for (?:later|next time|the future))\b|这[个点条]|這[個點]|これ|それ|이거)*$"
)


def opens_with_request(text: str) -> bool:
    return bool(_OPENING.match(text))


def is_request(sentence: str) -> bool:
    return requested_in(sentence) is not None


def requested_in(sentence: str) -> str | None:
    """Return the words that a sentence asks to have remembered, or None if it does not ask.

    They are empty when it only points at its neighbours, as "Remember that." does.
    """
    found = _OPENING.search(sentence) or _ANYWHERE.search(sentence)
    if not found or (sentence.endswith(("?", "？")) and not re.search(r"(?i)(?:can|could|will) you", found[0])):
        return None
    opening, rest = sentence[: found.start()], sentence[found.end() :]
    if _NOTHING_MORE.match(rest):
        return "" if _NOTHING_MORE.match(opening) else sentence
    # Only a lead that the rest can stand without is left off.
    is_lead = found.re is _OPENING.pattern and (found["lead"] or found["colon"])
    return rest if is_lead and _NOTHING_MORE.match(opening) else sentence
