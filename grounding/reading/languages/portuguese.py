"""Portuguese, as written in Portugal and in Brazil."""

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

_SOURCE = r"(?:fontes?|documentos?|contexto|textos?|trechos?|informações)(?: \d{1,2}\b)?(?: fornecid\w+)?"

LANGUAGE = Language(
    code="pt",
    stemmer="portuguese",
    grammar=word_set("""
        o a os as um uma uns umas de do da dos das em no na nos nas num numa ao aos à às por pelo pela pelos pelas para
        com sobre entre desde até e ou mas que quem qual onde quando como se porque é são era eram foi foram ser sido
        está estão estar há havia tem têm ter pode podem deve devem este esta estes estas esse essa isso isto ele ela
        eles elas eu você vocês seu sua seus suas lhe me também muito já ainda além segundo assim então sim"""),
    negations=word_set("não nunca jamais nenhum nenhuma nem sem tampouco ninguém"),
    numerals=Numerals(
        cardinals=counting("um|uma dois|duas três quatro cinco seis sete oito nove dez onze doze treze", 1)
        | counting("catorze|quatorze quinze dezasseis|dezesseis dezassete|dezessete dezoito dezanove|dezenove", 14)
        | counting("vinte trinta quarenta cinquenta sessenta setenta oitenta noventa", 20, 10)
        | counting("cem|cento duzentos|duzentas trezentos|trezentas quatrocentos|quatrocentas", 100, 100)
        | counting("quinhentos|quinhentas seiscentos|seiscentas setecentos|setecentas", 500, 100)
        | counting("oitocentos|oitocentas novecentos|novecentas", 800, 100),
        multipliers={"mil": 1e3, "milhão": 1e6, "milhões": 1e6, "bilhão": 1e9, "bilhões": 1e9},
        doubtful=word_set("um uma"),
        idioms="um dia",
        joiner="e",
        joins_tens=True,
    ),
    syntax=Syntax(
        conjunctions="e|mas|enquanto|porém|porque",
        and_words="e",
        respectively="respec?tivamente",
        or_words="ou",
        conditions="caso|exceto|salvo|a menos que",
        no_denial="só|apenas|somente",
        contrasts="mas|porém|embora|enquanto|exceto",
        statement_starts="tem|é|há|oferece",
        denies_behind=r"\bnão (?:está|estão|é|são) (?:dispon[íi]ve|poss[íi]ve|permitid)",
        pronouns="ele|ela|eles|elas|isso",
        abbreviations="aprox",
        yes="sim",
        no="não",
    ),
    framing=Framing(
        attributions=(
            Rule("according to", "De acordo com o documento fornecido",
                 rf"(?:de acordo com|segundo|conforme) (?:[oa]s? )?{_SOURCE}"),
            Rule("based on", "Com base nas informações fornecidas", rf"com base n[oa]s? {_SOURCE}"),
            Rule("a step", "Passo 3", r"(?:passo|etapa) \d{1,2}(?:-\d{1,2})?\b(?![.,]\d)"),
        ),
        refusals=(
            Rule("I cannot", "Não encontrei essa informação.",
                 r"não (?:posso|consigo|consegui|sei|encontrei|tenho (?:\w+ )?informaç\w+)\b"),
            Rule("it does not say", "O texto não menciona o preço.",
                 r"não (?:há informaç\w+|(?:menciona|especifica)m?)\b"),
        ),
        courtesies=(
            Rule("hope and thanks", "Espero ter ajudado!", r"espero (?:que|ter)|não hesite|obrigad[oa]\b"),
            Rule("anything else", "Se precisar de mais alguma coisa, avise.", "se precisar de mais|fico à disposição"),
        ),
        greetings="claro|olá|oi|com certeza|infelizmente|desculpe|bom dia|boa (?:tarde|noite)|ótima pergunta",
        announcements="aqui est(?:á|ão)|seguem?|eis",
        offers="posso|quer que eu",
        sums_up="em resumo|em suma|portanto",
        turns="mas|porém|contudo|no entanto",
        finite_verbs="é|são|foi|foram|tem|têm",
        question_words="o que|como|por que|quando|onde|quem|qual",
        reader="você|vocês",
        pointers="segundo|conforme|ver",
        source_titles="fontes?|referências",
        source_names="fontes?|documentos?",
        columns={"answer": "resposta", "chunks": "contexto", "question": "pergunta"},
    ),
    measures=Measures(
        units={
            "%": "por cento", "cm": "centímetros", "m": "metro|metros", "km": "quilómetros|quilômetros",
            "m²": "metros quadrados", "mg": "miligramas", "g": "gramas", "kg": "quilo|quilos|quilogramas",
            "tonne": "toneladas", "l": "litro|litros", "second": "segundos", "minute": "minuto|minutos",
            "hour": "hora|horas", "day": "dia|dias", "week": "semana|semanas", "month": "mês|meses",
            "year": "ano|anos", "°": "graus", "$": "dólar|dólares", "r$": "reais",
        },
        scales={1e3: "mil", 1e6: "milhão|milhões", 1e9: "bilhão|bilhões|mil milhões", 1e12: "trilhão|trilhões"},
        minus="menos",
        ordinal_endings="ª",
        stated_in="em",
        about="cerca de|aproximadamente|quase|perto de|por volta de",
        more_than="mais de",
        at_least="pelo menos|no mínimo|acima de",
        less_than="menos de",
        at_most="até|no máximo|abaixo de",
        or_more=" ou mais",
        or_less=" ou menos",
        between="entre",
        range_words=" a | e | ou ",
        per="por|cada",
        per_period="ao",
        periods={"hour": "hora", "day": "dia|noite", "week": "semana", "month": "mês", "year": "ano"},
        period_adverbs={"day": "diário|diária|diariamente", "week": "semanal", "month": "mensal", "year": "anual"},
        how_often=r"\w+ vezes",
        months=by_month("- fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"),
        short_months={1: "janeiro"},  # alone, it is more often Rio's
        day_endings="º",
        of="de",
        until="às|até",
    ),
)  # fmt: skip
