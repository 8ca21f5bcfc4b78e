"""Whether words say outright that something has changed. One in twenty real prompts does, and half of all changes."""

from openmem.extraction.patterns import Phrases

_ANNOUNCING = Phrases(
    r"""\b(?:(?<=\w )(?<!\bok )(?<!\band )(?<!\bfor )(?<!\bso )(?<!right )(?<!\bbut )(?<!\bokay )now|no (?:longer|more)
        |any ?more|these days|nowadays|going (?:forward|fwd)|(?:from|as of) (?:now|here|today|next|yesterday)
        |for good|permanently|used to|forget|scratch that|(?:last|this) (?:night|week|month|year|sprint)|yesterday
        |since (?:last|\w+day)|new (?:rule|policy|plan|convention)|(?:is|are|'s) (?:gone|dead|over|obsolete)
        |(?<!you )(?<!be )(?:(?:switch|mov|chang|migrat|replac|upgrad|renam|bump|rais|lower|dropp|ditch|stopp|scrapp
        |cancell?|retir|remov|delet|lift|end|port|convert|swapp|kill|revers|reassign|finish|standardi[sz]|deprecat
        |decid|binn)ed|rewr(?:ote|itten)|rebuilt|gave up|given up|quit|sold|stop \w+ing)
        |ab (?:jetzt|sofort|heute)|(?:nicht|kein\w* \w+) mehr|seit|umge\w+|gewechselt|désormais|dorénavant|depuis
        |n(?:e |')\w+ plus|ya no|a partir de|desde (?:hoy|ayer|el)|não \w+ mais|теперь|больше не)\b
        |以[后後]|不再|已[经經]|改[成用为為]|[换換][成到]|[转轉搬]到|今後|これから|やめ|辞め|もう|変更|이제|앞으로"""
)


def announces_change(text: str) -> bool:
    return bool(_ANNOUNCING.search(text))
