"""French."""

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

LANGUAGE = Language(
    code="fr",
    stemmer="french",
    grammar=word_set("""
        le la les l un une des du de d et ou mais est sont était étaient été être a ont avait avoir sera
        seront peut peuvent doit doivent à au aux en dans sur sous par pour avec chez vers entre que qu qui
        quoi dont où ce cet cette ces c il elle ils elles on nous vous je j se s son sa ses leur leurs notre
        votre vos nos y lui aussi très donc car si comme également cependant selon oui ainsi alors"""),
    negations=word_set("ne n pas jamais aucun aucune ni sans non"),
    numerals=Numerals(
        cardinals=counting("un|une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze", 1)
        | counting("quinze seize", 15)
        | counting("vingt|vingts trente quarante cinquante soixante", 20, 10),
        multipliers={"cent": 100, "cents": 100, "mille": 1e3, "million": 1e6, "millions": 1e6, "milliards": 1e9},
        doubtful=word_set("un une neuf"),
        idioms="un jour",
        joiner="et",
        joins_tens=True,
        by_twenties=True,
    ),
    syntax=Syntax(
        conjunctions="et|mais|tandis",
        and_words="et",
        respectively="respectivement",
        or_words="ou",
        conditions="si|sauf",
        no_denial=r"seulement|(?!pas\b)\w+ qu(?:e\b|['’])",  # "ne … que" is "only"
        pronouns="il|elle|ils",
        contrasts="mais|tandis|cependant|sauf",
        statement_starts="il|elle|a|est|offre",
        denies_behind=r"\bpas (?:disponible|possible|autorisé)",
        abbreviations="env",
        yes="oui",
        no="non",
    ),
    framing=Framing(
        attributions=(
            Rule("according to", "Selon les sources fournies",
                 r"(?:selon|d'après) (?:les? |la )(?:sources?|documents?|contexte|texte)"
                 r"(?: \d{1,2}\b)?(?: fournie?s?)?"),
            Rule("a step", "Étape 3", r"[ée]tape \d{1,2}(?:-\d{1,2})?\b(?![.,]\d)"),
        ),
        refusals=(
            Rule("I cannot", "Je ne trouve pas la réponse.", r"je (?:ne|n')[^.]{0,20}\bpas\b"),
            Rule("no information", "Je n'ai aucune information.", "aucune information"),
            Rule("it does not say", "Le texte ne précise pas le prix.", "ne (?:précise|mentionne)(?:nt)? pas"),
        ),
        courtesies=(Rule("hope and thanks", "N'hésitez pas à revenir.", r"j'espère|n'hésitez pas|merci\b"),),
        greetings="bonjour|bien sûr",
        announcements="voici",
        offers="je peux",
        turns="mais",
        finite_verbs="est|sont",
        pointers="selon",
        source_titles="références",
        columns={"answer": "réponse", "chunks": "contexte"},
    ),
    measures=Measures(
        units={
            "%": "pour cent", "cm": "centimètres", "m": "mètre|mètres", "km": "kilomètres", "g": "grammes",
            "kg": "kilogrammes", "second": "secondes", "hour": "heure|heures", "day": "jour|jours",
            "week": "semaine|semaines", "month": "mois", "year": "ans|année|années", "°": "degrés", "chf": "francs",
        },
        scales={1e3: "mille", 1e9: "milliard|milliards"},
        ordinal_endings="ème|er|re|e",
        stated_in="en",
        about="environ|près de|presque",
        more_than="plus de",
        at_least="au moins",
        less_than="moins de",
        between="entre",
        range_words=" à | et ",
        per="par",
        periods={"year": "an"},
        period_adverbs={
            "day": "quotidien|quotidienne", "week": "hebdomadaire", "month": "mensuel|mensuelle",
            "year": "annuel|annuelle",
        },
        how_often=r"\w+ fois",
        months=by_month("janvier février - avril mai juin juillet août septembre octobre novembre décembre"),
        short_months={3: "mars"},
        day_endings="er",
    ),
)  # fmt: skip
