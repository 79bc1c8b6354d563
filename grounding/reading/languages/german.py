"""German."""

from grounding.reading.languages.language import (
    Framing,
    Language,
    Measures,
    Numerals,
    Rule,
    Syntax,
    by_month,
    counting,
    word_set,
)

_UNITS = counting("ein zwei drei vier fünf sechs sieben acht neun", 1)
_TENS = counting("zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig", 20, 10)

LANGUAGE = Language(
    code="de",
    stemmer="german",
    grammar=word_set("""
        der die das den dem des ein eine einen einem einer eines und oder aber ist sind war waren wird werden
        wurde wurden worden sein seine seiner seinen hat haben hatte hatten kann können muss müssen soll
        sollen im in am an auf aus bei beim mit nach von vom zu zum zur für über unter um durch bis als wie
        wenn dass weil auch noch schon sehr es er sie wir ich ihr ihre ihren ihrer ihnen sich man dies diese
        dieser dieses diesen diesem da dort hier so dann denn doch was wer wo welche gibt sowie pro je
        außerdem zudem jedoch laut ja also dabei"""),
    negations=word_set("nicht kein keine keinen keinem keiner keines nie niemals weder ohne nein"),
    capitalises_nouns=True,
    numerals=Numerals(
        cardinals=counting("null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn")
        | counting("fünfzehn sechzehn siebzehn achtzehn neunzehn", 15)
        | _TENS
        | {f"{unit}und{ten}": a + b for unit, a in _UNITS.items() for ten, b in _TENS.items()}
        | {f"{unit}hundert": 100 * a for unit, a in _UNITS.items()}
        | {f"{unit}tausend": 1000 * a for unit, a in _UNITS.items()},
        multipliers={
            "hundert": 100, "tausend": 1e3, "million": 1e6, "millionen": 1e6, "milliarde": 1e9, "milliarden": 1e9,
        },
        doubtful=frozenset({"null"}),
        joiner="und",
    ),
    syntax=Syntax(
        conjunctions="und|aber|sondern|während",
        and_words="und",
        or_words="oder",
        conditions="wenn|falls",
        no_denial="nur",
        pronouns="er|sie|es",
        contrasts="aber|sondern|jedoch|während|außer",
        statement_starts="es|er|sie|hat|ist|bietet",
        denies_behind=r"\bnicht (?:verfügbar|vorhanden|möglich|erlaubt)\b",
        abbreviations=r"bzw|ggf|z\.\s?b|inkl",
        abbreviations_before_numbers="nr|mio|mrd",
        yes="ja",
        no="nein",
    ),
    framing=Framing(
        attributions=(
            Rule("according to", "Laut Quelle 2",
                 r"(?:laut|gemäß) (?:de[mnr] )?(?:quellen?|dokumente?n?|kontext|text)(?: \d{1,2}\b)?"),
            Rule("a step", "Schritt 3", r"schritt \d{1,2}(?:-\d{1,2})?\b(?![.,]\d)"),
        ),
        refusals=(
            Rule("no information", "Dazu habe ich keine Angaben.", r"keine (?:\w+ )?(?:informationen|angaben)"),
            Rule("I cannot", "Ich kann das nicht beantworten.", r"ich (?:kann|konnte|weiß)\b[^.]{0,80}\bnicht"),
        ),
        courtesies=(Rule("hope and thanks", "Ich hoffe, das hilft.", "ich hoffe|vielen dank"),),
        greetings="gerne?|natürlich|hallo",
        announcements="hier (?:ist|sind)",
        offers="ich kann|soll ich",
        turns="aber|jedoch",
        finite_verbs="ist|sind|wurde",
        pointers="laut",
        source_titles="quellen?",
        source_names="quellen?",
        columns={"answer": "antwort", "chunks": "kontext", "question": "frage"},
    ),
    measures=Measures(
        units={
            "%": "prozent", "percentage point": "prozentpunkte", "cm": "zentimeter", "m": "metern", "km": "kilometern",
            "m²": "quadratmeter", "ha": "hektar", "mg": "milligramm", "g": "gramm", "kg": "kilogramm",
            "tonne": "tonnen", "second": "sekunden", "minute": "minuten", "hour": "stunde|stunden",
            "day": "tag|tage|tagen", "week": "woche|wochen", "month": "monat|monate|monaten",
            "year": "jahr|jahre|jahren", "°": "grad", "°c": "grad celsius", "chf": "franken",
        },
        scales={1e3: "tausend", 1e6: "millionen|mio|mio.", 1e9: "milliarde|milliarden|mrd|mrd.", 1e12: "billionen"},
        stated_in="in",
        about="etwa|rund|ungefähr|knapp|fast",
        more_than="mehr als",
        at_least="über|mindestens",
        less_than="weniger als",
        at_most="unter|höchstens|bis zu",
        between="zwischen",
        range_words=" bis | und ",
        per="pro|je",
        per_period="am|im",
        periods={"day": "tag", "month": "monat", "year": "jahr"},
        period_adverbs={
            "hour": "stündlich", "day": "täglich", "week": "wöchentlich", "month": "monatlich", "year": "jährlich",
        },
        how_often="(?:zwei|drei|vier)mal",
        months=by_month("januar februar märz april mai juni juli august september oktober november dezember"),
        short_months={10: "okt", 12: "dez"},
        until="bis",
        o_clock_24=r"uhr\b",
    ),
)  # fmt: skip
