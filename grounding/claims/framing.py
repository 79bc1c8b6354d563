"""What an assistant says around its facts: pleasantries, refusals, lead-ins and attributions."""

import re

from grounding.text.lexicon import word_set
from grounding.text.sentences import Range
from grounding.text.words import split_words

_ADJECTIVE = (
    r"(?:(?:given|provided|above|available|retrieved|supplied|following|structured|JSON|first|second|third|"
    r"last|other|same|three|two|original|news|attached) )"
)
_SOURCE = (
    r"(?:passages?|contexts?|documents?|documentation|sources?|texts?|articles?|excerpts?|chunks?|snippets?|"
    r"search results?|information|data|knowledge base|materials?)"
)
_NUMBERED = (
    r"(?:passages?|sources?|documents?|docs?|chunks?|contexts?|excerpts?) ?#?\d{1,3}(?:[-–:]\d{1,2})?\b(?![.,]\d|%)"
    r"(?:(?:,|,? and| &|,? or) (?:passage |source |document )?\d{1,2}\b(?![.,]\d|%))*"
)
_GIVEN = r"(?: (?:provided|given|above|available|you (?:provided|gave|shared)))?(?: in (?:the )?JSON format)?"
_THE_SOURCE = rf"(?:{_NUMBERED}|(?:(?:the|these|this|your|all|both) ){{1,2}}{_ADJECTIVE}{{0,3}}{_SOURCE}\b{_GIVEN})"
_SAYS = (
    r"(?:state|say|mention|note|indicate|suggest|explain|describe|discuss|highlight|report|show|specif(?:y|ie)|"
    r"provide|list|emphasi[sz]e|confirm|outline|add|talk|detail|recommend|cover|conclude)(?:s|e?d)?\b"
)

_ATTRIBUTION = re.compile(
    rf"\b(?:(?:according to|based (?:solely |only )?on|as per|per|from|in|of|as {_SAYS}(?: in| by)?|{_SAYS} (?:in|by))"
    rf" {_THE_SOURCE}(?: (?:provided )?in {_THE_SOURCE})?"
    rf"|{_THE_SOURCE} (?:also |further |both )?{_SAYS}|{_NUMBERED}"
    r"|it(?:'s| is) (?:also )?(?:important|worth|essential) (?:to (?:note|remember|mention)|noting|mentioning)"
    r"|it (?:should be noted|can be (?:concluded|inferred|seen))|(?:please )?(?:note|keep in mind) that"
    r"|(?:in|to) (?:summary|conclusion|short|brief|addition|general|other words|contrast|summari[sz]e|sum up)\b"
    r"|on the other hand|as a result|for (?:example|instance)|in terms of|in order to|make sure|be sure"
    r"|the (?:short )?answer(?: to (?:the|your|this) question)? is|to answer (?:the|your) question"
    r"|(?:the )?(?:enough|sufficient|necessary|relevant) information"
    r"|(?:steps?|option|method|tip|question|schritt|[ée]tape|paso) \d{1,2}(?:(?:-| and | to "
    r"| through )\d{1,2})?\b(?![.,]\d)"
    r"|(?:in|within|under) (?:\w+ )?\d{1,4} words(?: or less)?"
    r"|(?:laut|gemäß) (?:de[mnr] )?(?:Quellen?|Dokumente?n?|Kontext|Text)(?: \d{1,2}\b)?"
    r"|(?:selon|d'après) (?:les? |la )(?:sources?|documents?|contexte|texte)(?: \d{1,2}\b)?(?: fournis?)?"
    r"|según (?:el|la|los|las) (?:fuentes?|documentos?|contexto|texto)(?: \d{1,2}\b)?(?: proporcionad\w+)?)"
    r"|根据(?:提供的|以上|上述)?(?:文档|资料|上下文|信息)",
    re.IGNORECASE,
)
_PLEASANTRY = re.compile(
    r"\W*(?:(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|hello|hi|hey|no problem|i(?:'m"
    r"| am) (?:\w+ )?(?:sorry|afraid)|unfortunately|sorry (?:about|for) (?:that|this|the \w+)|you're welcome"
    r"|enjoy|sorry"
    r"|(?:that's an? |what an? )?(?:great|good|excellent) question|good luck|best regards|kind regards|cheers|gerne?"
    r"|natürlich|hallo|bonjour|bien sûr|claro|hola|por supuesto|好的|当然|您好|你好)(?: there)?\W*)*"
    r"(?:$|(?:i |we )?hope (?:this|that|these|it|you)\b|(?:please |just )?let (?:me|us) know|(?:please )?feel free to"
    r"|(?:please )?(?:don't|do not) hesitate|thanks?(?: you)?(?: so much| very much)?(?: for\b|\W*$)"
    r"|i(?:'d|'m|'ll| would| am| will)?(?: be)? (?:happy|glad|here) to|i can (?:certainly )?help|happy to help"
    r"|is there anything else|(?:would|do) you (?:like|want|need) (?:me|more|any|to know)|have a (?:great|nice|good)"
    r"|if you (?:have|need) (?:any )?(?:other |more |further |additional )?(?:questions?|help|assistance|information)"
    r"\W+(?:please |just )?(?:let|feel|ask|don't|do not|i)\b|i apologi[sz]e|i(?:'m| am) sorry (?:to hear|for|about)"
    r"|ich hoffe|vielen dank|j'espère|n'hésitez pas|merci\b|espero que|no dudes? en|gracias\b|希望.{0,12}帮助|谢谢)",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"(?i)\b(?:I(?:'ll|'d| can| could| will| would)|(?:shall|should|can|may) I|(?:want|like|need) me to"
    r"|let (?:me|us) know|just (?:ask|say|tell)|happy to|feel free|ich kann|soll ich|je peux|puedo)\b"
    r"|[?？][\s*_]*$"
)
_NOT = r"(?: \w+ly)? ?(?:not|n['’]t)(?: \w+ly)?"
_TELL = (
    r"(?:say|state|mention|specify|provide|contain|include|give|indicate|address|discuss|cover|offer|have|list|"
    r"explain|describe|answer|detail|clarify|compare|define|outline|make clear)"
)
_REFUSAL = re.compile(
    rf"\b(?:i|we)(?:'m| am| was| are)? (?:\w+ly )?(?:unable|not able|not sure|(?:can|could|do|did|ca){_NOT}|cannot)"
    r" ?(?:to )?(?:\w+ly )?(?:find|answer|provide|determine|say|tell|know|locate|confirm|help|give|see|verify|assist"
    r"|have (?:\w+ ){0,2}(?:information|access|details|data|context)|about|whether|if)\b"
    r"|\b(?:unable|not possible|impossible|difficult) to (?:\w+ly )?(?:answer|provide an? (?:\w+ )?answer)"
    rf"|(?:{_THE_SOURCE}|^\W*{_SOURCE}) (?:do|does|did){_NOT} {_TELL}|\b(?:none|neither) of {_THE_SOURCE}"
    rf"|{_THE_SOURCE} (?:\w+s? no (?:\w+ )?(?:information|mention|details)|(?:is|are) (?:silent|insufficient))"
    r"|\b(?:no|not enough|insufficient|not any|n't any|n't enough) (?:\w+ ){0,2}(?:information|mention"
    r"|details|data|instructions)"
    r" (?:is |was |are )?(?:\w+ly )?(?:provided|available|given|about|on|regarding|of|in|to|for)\b"
    rf"|\b(?:is|are|was|were){_NOT} (?:specified|mentioned|stated|(?:provided|given|included|listed|covered|found"
    rf"|available|addressed|discussed|clear) (?:in|by|from) {_THE_SOURCE})"
    rf"|\b(?:information|details|data)\b[^.;]{{0,80}} (?:is|are|was) (?:not (?:provided|available|given)|unavailable)"
    rf"|\b(?:it is|it's) (?:unclear|not clear|not specified) (?:from {_THE_SOURCE} )?(?:whether|if|what|how|which)"
    r"|\bcannot be (?:answered|(?:determined|provided|given) (?:from|based))|^\W*as an ai\b"
    rf"|\b(?:but|it) (?:do|does){_NOT} (?:provide|give|specify|list) (?:\w+ ){{0,2}}(?:information"
    r"|details) (?:on|about|regarding)"
    r"|\bkeine (?:\w+ )?(?:Informationen|Angaben)|\bich (?:kann|konnte|weiß)\b[^.]{0,80}\bnicht"
    r"|\bje (?:ne|n')[^.]{0,20}\bpas\b|\baucune information|\bne (?:précise|mentionne)(?:nt)? pas"
    r"|\bno (?:puedo|pude|tengo|encuentro|encontré|he encontrado|hay información|(?:se )?(?:menciona|especifica)n?)\b"
    r"|无法(?:回答|找到|确定)|(?:没有|未)(?:找到|提到|提及|相关信息)|情報(?:は|が)ありません|分かりません|見つかりません",
    re.IGNORECASE,
)
# No pattern above can match a text that has none of these words.
_REFUSAL_WORDS = word_set("""
    not no none neither cannot unable unclear unavailable impossible difficult silent insufficient ai keine nicht pas
    aucune""")
_ATTRIBUTION_WORDS = word_set("""
    passage passages context contexts document documents documentation doc docs source sources text texts
    article articles excerpt excerpts chunk chunks snippet snippets results information data knowledge material
    materials note noted noting remember mention mentioning concluded inferred seen mind summary conclusion
    short brief addition general words contrast summarize summarise sum hand result example instance terms order
    sure answer step steps option method tip question schritt etape paso laut gemass selon apres segun""")
_ABOUT_ANSWERING = _ATTRIBUTION_WORDS | word_set("""
    i we ai details instructions specified mentioned stated unclear clear answered determined provided given
    informationen angaben ich je precise precisent mentionne mentionnent puedo pude tengo encuentro encontre
    encontrado informacion menciona mencionan especifica especifican""")
_OPENER = re.compile(
    r"\W{0,4}(?:(?:sure|certainly|of course|absolutely|okay|great question|first|second|third|sorry)[,!]"
    r"|(?:note|answer|summary|overview|conclusion|tl;dr|(?:review|example|reason|point|part) \d{1,2})\** ?[:(])",
    re.IGNORECASE,
)
_TURN = re.compile(
    r"(?:[,;:] |\s[-–—] )(?=(?:but|however|although|though|yet|so|aber|jedoch|mais|pero|and (?:it|they|the))\b)|; "
    r"| (?=but\b)|，(?=但)",
    re.IGNORECASE,
)
_CONCESSION = re.compile(r"(?i)\W*(?:(?:however|but),? )?(?:while|although|though|since|because|as)\b[^,]+, ")
_AFTER_PLEASANTRY = re.compile(r"(?i)(?:[,;:]|\s[-–—]) (?=(?:and|but|the|your|our|it|we|as)\b)|—")
_ANNOUNCES = re.compile(
    r"(?i)\W*(?:\w+[,!] )?(?:here(?:['’]s| is| are)|below (?:is|are)|the following (?:is|are)|let['’]s|let me"
    r"|i (?:will|can|have)|hier (?:ist|sind)|voici|aquí (?:está|tienes)|以下是)"
)
_POINTS_AHEAD = re.compile(r"(?i)\b(?:follow(?:ing)?(?: these| the)? (?:\w+ )?(?:steps|instructions|tips)|^\W*to \w+)")
_SOURCES_TITLE = re.compile(
    r"(?i)[#*_\s]*(?:sources?|references?|citations?|bibliography|works cited|quellen?|références|fuentes?"
    r"|referencias|参考(?:文献|资料)?|来源|出典)(?: used| cited)?[*_\s]*(?:[:：]|$)"
)
_SOURCE_ENTRY = re.compile(
    r"(?i)\[\^[\w.-]+\]:|\[\d+\]: |(?:\[\d+\]|\(\d+\)) .{0,200}(?:https?://\S+|\.(?:pdf|docx?|md|txt|html?)\b.{0,20})$"
)
_FINITE_VERB = re.compile(
    r"(?i)\b(?:is|are|was|were|has|have|had|will|can|must|does|did|ist|sind|wurde|est|sont|es|fue|rose|fell|grew|won"
    r"|lost|costs|causes|cures|kills)\b|\w (?:[a-z]{3,}ed) (?:by|in|on|to|the|a|an)\b"
)


def attributions(text: str) -> list[Range]:
    """Phrases such as "according to passage 2", whose words no source needs to have."""
    found = [opener.span()] if (opener := _OPENER.match(text)) else []
    if "根据" in text or not _ATTRIBUTION_WORDS.isdisjoint(split_words(text)):
        found += [match.span() for match in _ATTRIBUTION.finditer(text)]
    return found


def is_pleasantry(text: str) -> bool:
    return bool(_PLEASANTRY.match(text.replace("’", "'")))


def is_offer(text: str) -> bool:
    """ "I can also list the fees" and "Want the fees too?" speak of what the writer could do next."""
    return bool(_OFFER.search(text.replace("’", "'")))


def is_refusal(text: str) -> bool:
    words = split_words(text)
    denies = "n't" in text or "n’t" in text or not _REFUSAL_WORDS.isdisjoint(words)
    may_be = (denies and not _ABOUT_ANSWERING.isdisjoint(words)) or (not text.isascii() and max(text) > "\u2e80")
    return may_be and _REFUSAL.search(text.replace("’", "'")) is not None


def framing_cuts(text: str) -> list[int]:
    """Where to cut a sentence that joins a refusal or a pleasantry to something that may be a fact."""
    if not any(mark in text for mark in (", ", "; ", ": ", " but ", "—", "– ", "- ", "，")):
        return []
    if is_refusal(text):
        concession = _CONCESSION.match(text)
        cuts = {match.end() for match in _TURN.finditer(text)} | ({concession.end()} if concession else set())
        return sorted(cuts)
    if is_pleasantry(text) and (match := _AFTER_PLEASANTRY.search(text)):
        return [match.end()]
    return []


def announces(text: str) -> bool:
    """ "Here are the steps": the sentence is about the answer, not about the world."""
    return bool(_ANNOUNCES.match(text))


def points_ahead(text: str) -> bool:
    return bool(_POINTS_AHEAD.search(text))


def states_something(text: str) -> bool:
    """A title names a topic; a statement has a verb and is no question."""
    return bool(_FINITE_VERB.search(text)) and not re.match(r"(?i)\W*(?:what|how|why|when|where|who|which)\b", text)


def sources_title_end(line: str) -> int | None:
    """The end of "Sources:" if the line starts with it."""
    match = _SOURCES_TITLE.match(line)
    return match.end() if match else None


def is_source_entry(line: str) -> bool:
    return bool(_SOURCE_ENTRY.match(line))
