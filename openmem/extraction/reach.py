"""How far words should reach. A model proposes, and these rules keep what is private or a project's own closer."""

import re

from openmem.extraction.patterns import Phrases
from openmem.models import Reach

_KIN = r"""wife|husband|spouse|partner|girlfriend|boyfriend|fianc[eé]e?|ex|sons?|daughters?|kids?|children|baby|m[ou]m
    |mother|dad|father|parents|sister|brother|grand(?:ma|pa|mother|father)|aunt|uncle|family"""
_LIFE = Phrases(
    rf"""\b(?:(?:my|user'?s|his|her) (?:\w+ )?(?:{_KIN}|doctor|therap\w+|psych\w+|dentist|meds|medication|diagnosis
        |surgery
        |health|salary|mortgage|rent|debts?|savings|pension|landlord|visa|divorce|wedding|birthday|job (?:search|hunt))
        |(?:i|i'?m|i'?ve|user) (?:\w+ ){{0,3}}(?:allergic|pregnant|diagnosed|diabet\w+|epilep\w+|adhd|autis\w+
        |depress\w+
        |anxiety|asthma|cancer|bipolar|sober|divorc\w+|interviewing|job.hunting|live in|lives in|earns?|owes?)|\d+ ?mg
        |meine? (?:frau|mann|tochter|sohn|mutter|vater|arzt|gehalt)|(?:ma|mon) (?:femme|mari|fille|fils|mère|père
        |salaire)
        |mi (?:esposa|marido|hij[oa]|madre|padre|sueldo)|allergisch|allergique|alérgic[oa]|аллерги\w+)\b
        |我的?(?:老婆|老公|妻子|丈夫|女儿|儿子|妈|爸|工资)|过敏|アレルギー"""
)
_STAYS = Phrases(
    r"""\b(?:clients?|customers?|confidential\w*|secret|nda|embargo\w*|acqui[rs]\w+|unannounced|internal only
        |(?:don'?t|do not|never) (?:tell|share)|between us|kunden?|vertraulich|confidenti[ae]l\w*|cliente?s?
        |(?:this|the|our) (?:repo|repository|project|codebase|package|service|monorepo|app|company|team)
        |diesem projekt|ce projet|este proyecto|neste projeto|questo progetto|этом проекте)\b
        |https?://|\w@\w|(?<!\w)[~.]?/\w+/|项目|專案|客户|客戶|保密|プロジェクト"""
)
_NAME_OR_LANGUAGE = Phrases(
    r"""\b(?:my name is|my name's|(?:call|address) me (?:as )?(?-i:[A-Z])|ich heiße|je m'appelle|me llamo|меня зовут
        |(?:answer|reply|respond|speak|talk)(?: to)?(?: me)? in (?-i:[A-Z][a-z]+(?:sh|an|ch|ese))\b)
        |我叫|用.文(?:回答|回复|和我|跟我)"""
)
_TEAM = re.compile(r"(?i)\b(?:we|our)\b")
_CONFIDENTIAL = re.compile(r"(?i)confiden|\bnda\b|vertraulich|保密")


def allowed_reach(proposed: Reach, words: str, around: str = "") -> Reach:
    """Return the reach of `words`, said in the turn `around`, for which a model proposed one."""
    if _LIFE.search(words):
        return "life"
    return "project" if _STAYS.search(words) or _CONFIDENTIAL.search(around) else proposed


def proposed_reach(picked: Reach, words: str) -> Reach:
    """The picker takes some words for private life that are not: a name, a language, or what "we" do."""
    if _NAME_OR_LANGUAGE.search(words):
        return "work"
    return "project" if picked == "life" and _TEAM.search(words) else picked
