"""Sentences that are never a memory, whatever their score."""

from openmem.extraction.patterns import Phrases
from openmem.models import FORGOTTEN
from openmem.text.words import content_words, words

LONGEST_SENTENCE = 500

_PASSING = Phrases(
    r"""\b(?:for (?:now|today|tonight|the moment)|(?:just )?this (?:once|time)|(?:today|tonight) only
        |for me (?:today|tonight)|temporarily
        |(?:for|in) this (?:one|task|pr|commit|change|run|session|chat|refactor)|(?:until|till) (?:i say|i'?m back)
        |(?<!ever )(?:don'?t|do not) (?:ask|stop|change|edit|modify|implement|write|do) (?:me )?(?:any
        |until)\w*(?: \w+)?
        (?: yet)?(?=\W*$|,? (?:just|yet))|diesmal|erstmal|pour (?:cette fois|l'instant)|por (?:ahora|esta vez
        |enquanto)|в этот раз)\b
        |暂时|暫時|这次|這次|今回|とりあえず"""
)
_QUESTION = Phrases(
    r"""(?:(?:and|so|but|ok|also),? )?(?:wh(?:at|y|ere|ich|o|en)|how|is|are|was|does|do|did|has|have|should|any)\b
        [^,;—]*\?$|(?:who|what|why|how|where|which)(?:'?s)? (?!(?:i|we|you)\b)[^,;—]{0,50}$
        |(?:is|are|was|should) (?:it|there|this|that|i|we|you)\b[^,;—]*$
        |[^，,]*(?:[吗嗎呢][?？]?$|(?:怎么|怎麼|为什么|為什麼|如何)[^，,]*$)"""
)
_SARCASM = Phrases(
    r"""(?:oh,? (?:great|good|wonderful|joy|perfect|sure|yes|yeah)|(?:yeah|sure|right),? (?:because|right|sure))
        \b.*\b(?:love|enjoy|favou?rite|adore)|.{0,30}\bi just (?:love|adore) (?:it )?(?:when|how)
        |.*\b(?:always|never)\b.*\b(?:lol|lmao|haha+)\W*$"""
)
_HEARSAY = Phrases(
    r"(?:the|this|that|their) (?:docs?|readme|article|blog|tutorial|book|page|website|manual) (?:says?|claims?)\b"
)
_CODE = Phrases(
    r"""\b(?:pass(?:word|code|phrase)|pin|cvv|combination|(?:door|gate|alarm|safe|lock|entry|access) ?code
        |code (?:for|to) the \w+|key ?(?:safe|box)|(?:card|account|passport|security) number)\b[^,]{0,30}(?:\bis
        |:) \S*\d
        |(?:密[码碼]|口令|パスワード|비밀번호)[是为は는 :：]{0,3}[!-~]{6}"""
)
_OPTING_OUT = Phrases(r"^(?:please |and )?(?:stop|quit|don'?t|do not|never) (?:remember|memori[sz])|\boff the record\b")


def is_barred(text: str) -> bool:
    """Tell whether no writer may keep this: it gives a secret's value, was forgotten, or asks not to be remembered."""
    return "[redacted]" in text.lower() or FORGOTTEN in text or bool(_CODE.search(text) or _OPTING_OUT.search(text))


def is_unfit(sentence: str) -> bool:
    """Tell whether a sentence cannot stand as a memory: a scrap, a question, sarcasm, hearsay, or for now only."""
    if len(sentence) > LONGEST_SENTENCE or len(words(sentence)) < 2 or not content_words(sentence):
        return True
    return bool(
        _QUESTION.match(sentence) or _PASSING.search(sentence) or _SARCASM.match(sentence) or _HEARSAY.match(sentence)
    )
