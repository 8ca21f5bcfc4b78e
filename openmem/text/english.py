"""What search knows about English beyond Porter's stems."""

from functools import cache

# Forms that no stemmer joins. Those that are as often another word (left, saw, rose) are not here.
_IRREGULAR = """begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
    child/children choose/chose/chosen come/came draw/drew/drawn drink/drank drive/drove/driven eat/ate/eaten
    fall/fell/fallen feed/fed feel/felt fight/fought find/found fly/flew/flown foot/feet forget/forgot/forgotten
    freeze/froze/frozen get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown hear/heard hide/hid/hidden
    hold/held index/indices keep/kept know/knew/known learn/learnt lend/lent lose/lost make/made man/men mean/meant
    meet/met mouse/mice pay/paid person/people rebuild/rebuilt rewrite/rewrote/rewritten ride/rode/ridden run/ran
    say/said see/seen sell/sold send/sent shoot/shot sing/sang/sung sit/sat sleep/slept speak/spoke/spoken spend/spent
    stand/stood steal/stole/stolen swim/swam take/took/taken teach/taught tell/told think/thought throw/threw/thrown
    tooth/teeth understand/understood wake/woke/woken wear/wore/worn win/won woman/women write/wrote/written"""
_EVERYDAY = """able across act actually add ago agree ahead allow almost alone along already alright always amount
    another answer anyone anyway appear area around ask away back bad base become begin behind believe best better big
    bit break bring call care carry case cause certain chance change check choose clear close cold come common complete
    consider continue cool correct course cover create current cut day deal decide deep describe detail different
    difficult discuss done early easy end enough entire especially even every everyone everything exact example expect
    explain fact fail fall far fast feel fill final find fine finish first fit fix follow form forget free front full
    general get give go good great group guess half hand handle happen hard hear heavy hello help hey hi high hold hope
    hot hour however idea important include inside instead interest issue keep kind know large last late later lead
    learn least leave less level life light like likely line list little live long look lose lot low main make man
    matter maybe mean meet mention middle mind minute miss moment month move name near need never new next nice normal
    note nothing number often oh ok okay old one open order outside part pass past people per perhaps person pick piece
    place plan play point possible pretty probably problem provide put question quick quite rather reach read ready real
    reason recent regard remain remember remind remove result return right rule run say second see seem send sense set
    several short show side similar simple since single situation slow small someone sometimes soon sorry sort sound
    speak special stand start state stay step still stop stuff suppose sure take talk tell thank thing think though
    three time today together top touch true try turn two type understand upon use user usual wait want warm way week
    well went whatever whole within without wonder word work world write wrong yeah year yes yet"""


def forms_of(word: str) -> list[str]:
    return _forms().get(word, [word])


@cache
def _forms() -> dict[str, list[str]]:
    return {form: family.split("/") for family in _IRREGULAR.split() for form in family.split("/")}


def is_everyday(word: str) -> bool:
    """Tell whether a word is so common in speech that sharing it says little about two texts."""
    everyday = _everyday()
    stems = [word[: -len(ending)] for ending in ("s", "es", "d", "ed", "ing", "ly") if word.endswith(ending)]
    return any(form in everyday for form in (*forms_of(word), *stems, *(f"{stem}e" for stem in stems)))


@cache
def _everyday() -> frozenset[str]:
    return frozenset(_EVERYDAY.split())
