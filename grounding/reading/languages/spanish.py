"""Spanish."""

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
    code="es",
    stemmer="spanish",
    grammar=word_set("""
        el la los las lo un una unos unas de del y e o u pero es son era eran fue fueron ser sido está están
        estar ha han había hay tiene tienen puede pueden debe deben a al en con por para sobre entre desde
        hasta que quien cual donde cuando como este esta estos estas ese esa eso esto él ella ellos ellas se
        su sus le les me mi nos tu usted también muy ya si porque además según así entonces"""),
    negations=word_set("no nunca jamás ningún ninguna ninguno ni sin tampoco"),
    numerals=Numerals(
        cardinals=counting("un|una|uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce", 1)
        | counting("quince dieciséis diecisiete dieciocho diecinueve veinte veintiuno veintidós veintitrés", 15)
        | counting("veinticuatro veinticinco veintiséis veintisiete veintiocho veintinueve", 24)
        | counting("treinta cuarenta cincuenta sesenta setenta ochenta noventa", 30, 10)
        | counting("cien|ciento doscientos trescientos cuatrocientos quinientos", 100, 100),
        multipliers={"mil": 1e3, "millón": 1e6, "millones": 1e6},
        doubtful=word_set("un una uno"),
        idioms="un día",
        joiner="y",
        joins_tens=True,
    ),
    syntax=Syntax(
        conjunctions="y|pero|mientras",
        and_words="y",
        respectively="respectivamente",
        or_words="o",
        conditions="si",
        no_denial="s[oó]lo",
        contrasts="pero|sino|aunque|mientras|excepto",
        statement_starts="tiene|es|hay|ofrece",
        denies_behind=r"\bno (?:está|están|es) (?:disponible|posible|permitid)",
        abbreviations="aprox",
        yes="sí",
        no="no",
    ),
    framing=Framing(
        attributions=(
            Rule("according to", "Según el contexto proporcionado",
                 r"según (?:el|la|los|las) (?:fuentes?|documentos?|contexto|texto)(?: \d{1,2}\b)?"
                 r"(?: proporcionad\w+)?"),
            Rule("a step", "Paso 3", r"paso \d{1,2}(?:-\d{1,2})?\b(?![.,]\d)"),
        ),
        refusals=(
            Rule("I cannot", "No puedo responder.", r"no (?:puedo|pude|tengo|encuentro|encontré|he encontrado)\b"),
            Rule("it does not say", "No se menciona el precio.",
                 r"no (?:hay información|(?:se )?(?:menciona|especifica)n?)\b"),
        ),
        courtesies=(Rule("hope and thanks", "Espero que te sirva.", r"espero que|no dudes? en|gracias\b"),),
        greetings="claro|hola|por supuesto",
        announcements="aquí (?:está|tienes)",
        offers="puedo",
        turns="pero",
        finite_verbs="es|fue",
        pointers="según",
        source_titles="fuentes?|referencias",
        source_names="fuentes?",
        columns={"answer": "respuesta", "chunks": "contexto", "question": "pregunta"},
    ),
    measures=Measures(
        units={
            "%": "por ciento", "cm": "centímetros", "m": "metro|metros", "km": "kilómetros", "g": "gramos",
            "kg": "kilogramos", "tonne": "toneladas", "l": "litro|litros", "second": "segundos",
            "minute": "minuto|minutos", "hour": "hora|horas", "day": "día|días", "week": "semana|semanas",
            "month": "mes|meses", "year": "año|años", "°": "grados", "$": "dólares",
        },
        scales={1e3: "mil", 1e6: "millón|millones", 1e9: "mil millones", 1e12: "billones"},
        ordinal_endings="ª",
        stated_in="en",
        about="aproximadamente|unos|casi|cerca de|alrededor de",
        more_than="más de",
        at_least="al menos",
        less_than="menos de",
        between="entre",
        range_words=" a | y ",
        per="por|cada",
        per_period="al",
        periods={"day": "día", "month": "mes", "year": "año"},
        period_adverbs={"day": "diario|diaria", "week": "semanal", "month": "mensual", "year": "anual"},
        how_often=r"\w+ veces",
        months=by_month("enero febrero marzo abril - junio - agosto septiembre octubre noviembre diciembre"),
        short_months={5: "mayo", 7: "julio"},
        of="de",
    ),
)  # fmt: skip
