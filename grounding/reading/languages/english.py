"""English. Its phrases and units are read in any text, since sources and assistants alike lapse into it."""

import re

from grounding.reading.languages.language import (
    Contrasts,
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

# Forms that the stemmer leaves apart from their base, as base:form,form.
_IRREGULAR = """
    begin:began,begun become:became break:broke,broken bring:brought build:built buy:bought catch:caught
    child:children choose:chose,chosen come:came deal:dealt die:died,dying,dies,death,deaths,dead
    draw:drew,drawn drink:drank drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt
    fight:fought flee:fled fly:flew,flown foot:feet forbid:forbade,forbidden forget:forgot,forgotten
    freeze:froze,frozen give:gave,given go:went,gone,goes grow:grew,grown,growth hear:heard hide:hid,hidden
    hold:held keep:kept know:knew lead:led leave:left lend:lent lose:lost,loss make:made man:men mean:meant
    meet:met mouse:mice pay:paid people:persons,person ride:rode,ridden rise:rose,risen run:ran see:saw,seen
    seek:sought sell:sold send:sent shoot:shot show:shown sing:sang,sung sink:sank,sunk sit:sat sleep:slept
    speak:spoke,spoken spend:spent stand:stood steal:stole,stolen strike:struck take:took,taken teach:taught
    tell:told think:thought throw:threw,thrown tooth:teeth understand:understood wear:wore,worn win:won
    withdraw:withdrew,withdrawn woman:women wife:wives write:wrote,written knife:knives
    center:centre,centres theater:theatre,theatres license:licence,licences program:programme,programmes
    street:st avenue:ave road:rd boulevard:blvd
    ambience:ambiance"""
_BASES = {form: entry.split(":")[0] for entry in _IRREGULAR.split() for form in entry.split(":")[1].split(",")}
_BRITISH = re.compile(r"is(?<=\w{5})(?=(?:e[ds]?|ing|ations?)\b)|ou(?<=\w{5})(?=r(?:s|ed|ites?|able)?\b)")
_PLURAL_ACRONYM = re.compile("[b-df-hj-np-tv-xz]{3,5}s")  # "sdks", which the stemmer leaves


def _base_form(word: str) -> str:
    american = _BRITISH.sub(lambda match: "iz" if match[0] == "is" else "o", word)
    singular = american[:-1] if _PLURAL_ACRONYM.fullmatch(american) else american
    return _BASES.get(singular, singular)


# The parts that the rules below are made of.
_ADJECTIVE = (
    r"(?:(?:(?:given|provided|retrieved|supplied|attached) (?!of )[a-z]+|given|provided|above|"
    r"available|retrieved|supplied|following|first|second|third|"
    r"last|other|same|three|two|original|attached) )"
)
_SOURCE = (
    r"(?:passages?|contexts?|documents?|documentation|sources?|texts?|articles?|excerpts?|chunks?|snippets?|"
    r"search results?|information|data|knowledge base|materials?)"
)
_NUMBERED = (
    r"(?:passages?|sources?|documents?|docs?|chunks?|contexts?|excerpts?) ?#?\d{1,3}(?:[-–:]\d{1,2})?\b(?![.,]\d|%)"
    r"(?:(?:,|,? and| &|,? or) (?:passage |source |document )?\d{1,2}\b(?![.,]\d|%))*"
)
_GIVEN = r"(?: (?:provided|given|above|available|you (?:provided|gave|shared)))?"
_THE_SOURCE = rf"(?:{_NUMBERED}|(?:(?:the|these|this|your|all|both) ){{1,2}}{_ADJECTIVE}{{0,3}}{_SOURCE}\b{_GIVEN})"
_SAYS = (
    r"(?:state|say|mention|note|indicate|suggest|explain|describe|discuss|highlight|report|show|specif(?:y|ie)|"
    r"provide|list|emphasi[sz]e|confirm|outline|add|talk|detail|recommend|cover|conclude)(?:s|e?d)?\b"
)
_REPORT = r"(?:confirm|report|say|announce|(?:tell|inform) you|let you know)\b"

_ATTRIBUTIONS = (
    Rule("according to", "Based on the provided context",
         rf"(?:according to|based (?:solely |only )?on|as per|per|from|in|of|as {_SAYS}(?: in| by)?|{_SAYS} (?:in|by))"
         rf" {_THE_SOURCE}(?: (?:provided )?in {_THE_SOURCE})?"),
    Rule("the source says", "The article also states", rf"{_THE_SOURCE} (?:also |further |both )?{_SAYS}"),
    Rule("a numbered source", "Passages 1 and 2", _NUMBERED),
    Rule("worth noting", "It is important to note",
         r"it(?:'s| is) (?:also )?(?:important|worth|essential) (?:to (?:note|remember|mention)|noting|mentioning)"),
    Rule("it follows", "It can be concluded", r"it (?:should be noted|can be (?:concluded|inferred|seen))"),
    Rule("glad to say", "I'm happy to confirm", rf"i(?:'m| am) (?:happy|glad|pleased) to {_REPORT}"),
    Rule("note that", "Keep in mind that", r"(?:please )?(?:note|(?:keep|bear) in mind) that"),
    Rule("summing up", "In conclusion",
         r"(?:in|to) (?:summary|conclusion|short|brief|addition|general|other words|contrast|summari[sz]e|sum up)\b"),
    Rule("a connective", "As a result",
         r"on the other hand|as a result|for (?:example|instance)|in terms of|in order to|make sure|be sure"
         r"|feel free to|you(?:'re| are) (?:also )?(?:free|welcome) to"),
    Rule("the answer is", "The short answer is",
         r"the (?:short )?answer(?: to (?:the|your|this) question)? is|to answer (?:the|your) question"),
    Rule("enough information", "The relevant information",
         r"(?:the )?(?:enough|sufficient|necessary|relevant) information"),
    Rule("a step", "Steps 2 to 4",
         r"(?:steps?|method|tip|question) \d{1,2}(?:(?:-| and | to | through )\d{1,2})?\b(?![.,]\d)"),
    Rule("a length", "In about 50 words", r"(?:in|within|under) (?:\w+ )?\d{1,4} words(?: or less)?"),
)  # fmt: skip
_CONTRASTS = Contrasts(
    change="rise|increase|grow|climb|raise|boost|jump|surge|higher|up|expand"
    " / fall|decrease|decline|drop|reduce|cut|shrink|dip|lower|down",
    opposites=(
        "allow|permit / forbid|prohibit|ban|disallow",
        "enable|activate|turn on|switch on / disable|deactivate|turn off|switch off",
        "include|including|cover / exclude|excluding|except",
        "require|must|mandatory|compulsory / optional",
        "accept|approve / reject|deny|refuse", "improve|better / worsen|worse|deteriorate", "win / lose",
        "profit / loss", "surplus / deficit", "succeed|success / fail|failure",
        "open / closed|shut", "add / remove", "more / less|fewer", "most / least", "highest / lowest", "high / low",
        "maximum / minimum", "longer / shorter", "larger|bigger / smaller", "largest|biggest / smallest",
        "faster|quicker|speeds / slower|slows", "older / newer|younger", "cheap|cheaper / expensive|costlier",
        "widen|wider|dilate / narrow|narrower|constrict", "strong|stronger|strengthen / weak|weaker|weaken",
        "hot|warm|warmer / cold|cool|cooler", "positive / negative", "public / private", "internal / external",
        "indoors|inside / outdoors|outside", "import / export", "upload / download", "upgrade / downgrade",
        "online / offline", "automatic|automatically / manual|manually", "temporary / permanent", "safe / dangerous",
        "guilty|convicted / innocent|acquitted", "support / oppose", "present / absent", "same|identical / different",
        "early / late", "north / south", "east / west", "majority / minority", "tighten / loosen", "common / rare",
        "possible / impossible",
        "later / sooner|earlier", "even if|even when / unless|except",
    ),
    relations=("before|prior to|ahead of / after", "above|over / below|under", "earlier than / later than"),
    alternatives=(
        "monday / tuesday / wednesday / thursday / friday / saturday / sunday",
        " / ".join(
            f"{adverb}|once a {period}|per {period}|each {period}|every {period}"
            for adverb, period in (
                ("hourly", "hour"), ("daily", "day"), ("weekly", "week"), ("monthly", "month"),
                ("quarterly", "quarter"), ("annually|yearly", "year"),
            )
        ),
    ),
    degrees=(
        "may|might|could|can|should|encouraged|recommended|advised / must|shall|have to|has to|required to",
        "may|might|could|sometimes|usually|often|typically|likely|probably|possibly|expected|suggest"
        " / will|always|definitely|certainly|guaranteed|prove",
        "some|many|most|several|few|certain / all|every",
    ),
    synonyms=tuple("""
        begin|start|commence|launch end|finish|complete|stop|conclude need|require|necessary|must help|assist|aid
        talk|speak|contact|touch|consult tell|inform|notify ask|request answer|reply|respond|response
        show|display|demonstrate|reveal keep|retain|hold|store|maintain choose|select|pick use|employ|apply
        buy|purchase|acquire|acquisition give|supply|grant|issue receive|obtain send|submit|deliver|ship
        change|alter|modify|switch|move fix|repair|resolve error|fault|problem|issue|defect check|verify|confirm|review
        cost|price|fee|charge pay|payment|owe refund|reimburse|repay|back delete|erase|wipe|remove happen|occur
        hurt|injure|harm|injury ill|sick|illness|sickness drug|medicine|medication doctor|physician child|kid
        company|firm|business employee|staff|worker customer|client people|participant|individual car|vehicle
        home|house|property big|large|major small|little|minor quick|fast|rapid|promptly|soon cause|due|because|result
        limit|cap|maximum|ceiling make|create|produce|build find|discover|identify|detect try|attempt|test
        about|roughly|approximately|nearly main|mainly|mostly|primarily|largely whole|entire|full last|final
        earlier|prior|previous|ago new|fresh different|another|separate think|believe|consider photo|photograph|picture
        """.split()),
    prefixes="un|in|ir|il|dis|non|anti|counter",
)  # fmt: skip

LANGUAGE = Language(
    code="en",
    stemmer="english",
    base_form=_base_form,
    grammar=word_set("""
        a an the this that these those it its itself they them their theirs themselves he him his himself she
        her hers herself we us our ours you your yours yourself i me my mine myself is are was were be been
        being am has have had having do does did doing done will would shall should can could may might must
        of in on at to for from by with as into onto about over under up out off than then so and or but if
        because while when where which who whom whose what how why whether there here also too very just both
        each either any some such other others another own same s t d ll m re ve upon within through
        throughout during among amongst between across along around per via since until till though although
        yet still even ever"""),
    discourse=word_set("""
        additionally furthermore moreover however therefore thus hence overall finally lastly firstly secondly
        thirdly meanwhile nevertheless nonetheless instead otherwise consequently similarly likewise indeed
        actually basically essentially generally typically usually often sometimes specifically particularly
        especially notably simply really quite rather well yes etc eg ie e g include includes included
        including various variety several like regarding according based despite unfortunately fortunately
        please let able respectively namely whereas alternatively currently seem seems seemed appear appears
        offer offers offered offering provide provides provided providing get gets got getting thing things
        something someone certain known called named located situated due next once now mr mrs ms dr say says
        said saying stated stating mention mentions mentioned mentioning noted noting describes described
        describing highlights highlighted highlighting expressed expressing indicate indicates indicated
        indicating suggests suggesting citing commented remarked emphasizes emphasized explains explained
        refers referred making probably"""),
    acronyms=word_set("us it who"),
    negations=word_set("not no never cannot neither nor none nobody nothing without"),
    lacking=word_set("lack lacks lacking absence non"),
    implied_negations=word_set("""
        lack lacks lacked lacking fail fails failed failing failure unable refuse refuses refused refusing
        deny denies denied denying avoid avoids avoided avoiding prevent prevents prevented preventing exclude
        excludes excluded excluding except unavailable absence absent hardly rarely barely instead rather
        unless non stop stops stopped declined prohibited forbidden banned impossible unlikely refrain unclear
        unknown yet little few free exempt waived"""),
    everyday=tuple("""
        ability accept access accord achieve act action active activity add additional address affect agree
        ahead aim allow alone amount answer apply appreciate approach appropriate area argue ask aspect
        associate assist attempt attention attribute available average avoid aware back bad base basic
        become begin believe benefit best better big bring business call care careful case cause center
        challenge change characteristic check choice choose claim clear close come comment common compare
        complete concern condition consider consist consistent contain continue contribute convenient create
        crucial current day deal decide decision define depend describe desire detail determine develop
        difference different difficult direct discuss diverse early easy effect effective effort emphasize
        enable encourage end enjoy enough ensure entire essential establish event example exist expect
        experience explain express face fact factor fail fall far feature feel final find finish first focus
        follow form found full function further general give go goal good great group hand happen hard help
        high hold hope idea identify impact important improve incident increase individual information
        initial instance intend interest involve issue item keep key kind know lack large last late later
        lead learn leave less level likely limit list little local location long look low main maintain
        major make manner many matter mean method more most move much multiple near necessary need negative
        new notable note notice number numerous observe obtain occur open operate opinion opportunity option
        order part particular people perform period place plan play point popular positive possible
        potential prepare present prevent previous primary problem process produce proper purpose put
        quality question quick raise range rate reach ready real reason receive recent recommend reduce
        refer relate remain remove report represent require respond response result reveal right role second
        see seek select selection service set share short show side significant similar simple situation
        small source speak special specific stand start state stay step strong subject success suitable
        support take talk tell tend term think third time top total true try turn type understand unique use
        user value vary view visit want way whole wide work write""".split()),
    not_months=word_set("may march mar mars mayo"),
    sentence_ends=r"\.(?:(?<=\b[ap]\.m\.)|(?<=\b[ap]m\.)|(?<=\d\.)|(?<=, [A-Z][A-Z]\.)|(?<=[°\d ][CFK]\.)(?<!\. .\.))"
    r" +(?=[A-Z][a-z])(?!(?:\w+day|Eastern|Pacific|Central)\b)",
    decimal_comma=False,
    month_first=True,
    everywhere=True,
    contrasts=_CONTRASTS,
    numerals=Numerals(
        cardinals=counting("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen")
        | counting("fifteen sixteen seventeen eighteen nineteen", 15)
        | counting("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
        multipliers={"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12},
        ordinals=counting("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
        | counting("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 13),
        fractions=counting("half third|thirds quarter|quarters fifth|fifths", 2),
        implied=counting("once|single twice|both|couple|pair thrice", 1),
        doubtful=word_set("one zero"),
        idioms="one day",
        joiner="and",
        point="point",
        half="half",
        and_a_half="and (?:a )?half",
        half_of=r" a (million|billion|dozen)\b| an?(?= (?:hour|mile|day|year|cup))",
        article="[aA]n?",
        one_of=word_set("hour day week month year decade minute mile cup inch pound"),
    ),
    syntax=Syntax(
        conjunctions="and|but|while|whereas|although|though|however|because|which|versus|vs|compared",
        and_words="and",
        respectively="respectively",
        or_words="or",
        conditions="if|unless|whether|until|when|otherwise|except",
        restrictions="(?<!not )only|except|excluding|unless|provided that|as long as|subject to|apart from|other than",
        than="than",
        relatives="(?<!and )(?<!but )that|who|which|where|whose",
        links="by|from|to|of|for|in|on|with|at|is|are|was|were|not",
        no_denial="only|just|merely|doubt|matter|wonder|more than|less than|fewer than|later than|until|to mention"
        r"|necessarily|always|all\b",
        contrasts="but|while|whereas|although|though|however|despite|except|only",
        concedes="while|although|though|despite",
        statement_starts=r"(?:and |so )?(?:it|its|their|they|there|the \w+ (?:is|are|has|does)|is|are|has|have|does|do"
        r"|offers|provides|accepts|takes|also|with|making|which)",
        asserts="offers?|has|have|provides?|is|are|accepts",
        denies_behind=r"\b(?:is|are|was|were)(?: \w+ly| also)?(?: not|n['’]t)(?: \w+ly)?"
        r"(?: (?:an option|\w+ed|available|possible|taken)\b(?! as)|\W*$)"
        r"|\b(?:(?:is|are) )?unavailable\b|\b(?:is|are) (?:absent|lacking)\b|: ?(?:no|false|none|not \w+)\W*$",
        pronouns="it|its|he|his|she|her|they|their|this|these",
        back_references="that|those|both|either|neither|then|there|so",
        connectives=r"(?:that|and|but|however|additionally|also|overall|therefore|furthermore|moreover|finally|lastly"
        r"|meanwhile|thus|yes|unfortunately)\b(?=,)|(?:and|but) |(?-i:that )",
        particles="in|out|on|off|up",
        abbreviations=r"approx|ca|incl|excl|vs|e\.g|i\.e|al",
        abbreviations_before_numbers="no|fig|vol|pp?|art|sec|max|min|est|sept?|jan|feb|aug|oct|nov|dec",
        yes="true|yes",
        no="false|no|none",
    ),
    framing=Framing(
        attributions=_ATTRIBUTIONS,
        openers=r"(?:sure|certainly|of course|absolutely|okay|great question|first|second|third|sorry)[,!]"
        r"|(?:the )?(?:good|bad) news(?: is(?: that)?|[:,!])"
        r"|(?:note|answer|summary|overview|conclusion|tl;dr|(?:example|reason|point|part|option) \d{1,2})\** ?[:(]",
        announcements="here(?:'s| is| are)|below (?:is|are)|the following (?:is|are)",
        points_ahead=r"follow(?:ing)?(?: these| the)? (?:\w+ )?(?:steps|instructions|tips)|^\W*to \w+",
        offers="i(?:'ll|'d| can| could| will| would)|(?:shall|should|can|may) i|(?:want|like|need) me to",
        sums_up="overall|in summary|in conclusion|in short|therefore|thus|despite",
        turns="but|although|though|because|since|as|while|given that",
        finite_verbs="is|are|was|were|has|have|had|will|can|must|does|did|rose|fell|grew|won|lost|costs|causes|cures"
        r"|kills|(?<=\w )[a-z]{3,}ed (?:by|in|on|to|the|a|an)",
        question_words="what|how|why|when|where|who|which",
        question_starts="is|are|was|were|do|does|did|can|could|will|would|should|has|have",
        doubted="why|whether|heard|told|i (?:read|think|thought|believe|wonder)"
        "|(?:confirm|know|check|tell me) (?:if|that)",
        owned="my|our",
        pointers=r"(?:as )?(?:\w+ (?:in|by|to)|sources?|see|per)",
        source_titles="(?:sources?|references?|citations?|bibliography|works cited)(?: used| cited)?",
        source_names="sources?|doc(?:ument)?s?|passages?|chunks?|context|ref(?:erence)?s?",
        asker="i|my|we|our|me",
        numbered="option|plan|tier|level|phase|stage|scenario",
        pages=r"pp?\.?|pages?",
        echoes="(?:it|they|you|we|there|that) (?:is|are|do|does|did|can|will|may|ca|wo)(?: ?not|n't)?"
        "|(?!only)[a-z]{4,}ly",
        self_reports="confidence|certainty|relevance|reasoning|thoughts?|follow ?ups?|language|answerable|grounded"
        "|(?:answer|context) (?:found|sufficient)|(?:chunk|doc|document) ids?",
        list_nouns="step|way|reason|option|method|type|kind|point|thing|tip|factor|example|benefit|difference|approach"
        "|category|summary|overview|answer|question|list|following|follows|detail|key|main|brief|short|instruction"
        "|possible|few|common|different|important|advantage|disadvantage|aspect|passage|source|word|need|know",
    ),
    measures=Measures(
        units={
            "%": "percent|percentage|per cent|pct", "percentage point": "percentage points|point|points",
            "bps": "basis point|basis points", "km": "kms",
            "m²": "square meter|square meters|square metre|square metres", "km²": "square kilometers|square kilometres",
            "ft²": "square foot|square feet", "sq mi": "square mile|square miles", "kg": "kgs|kilo|kilos",
            "tonne": "ton|tons", "pound": "pounds", "ms": "millisecond|milliseconds",
            "µs": "microsecond|microseconds", "second": "secs|seconds",
            "minute": "mins|minutes", "hour": "hrs|hours", "day": "days", "week": "weeks", "month": "months",
            "year": "yrs|years", "decade": "decades", "km/h": "kilometers per hour|kilometres per hour",
            "mph": "miles per hour", "°": "degree|degrees", "°f": "fahrenheit|degrees f|degrees fahrenheit",
            "°c": "celsius|degrees c|degrees celsius|degree celsius|degrees centigrade", "$": "dollar|dollars",
            "usd": "us dollars", "¢": "cent|cents", "€": "euro|euros", "£": "pounds sterling", "jpy": "yen",
            "cny": "yuan", "₹": "rupee|rupees", "cad": "canadian dollars", "aud": "australian dollars",
        },
        scales={
            12: "dozen", 1e2: "hundred", 1e3: "thousand", 1e5: "lakh", 1e6: "million|millions|mn|mln", 1e7: "crore",
            1e9: "billion|billions|bn", 1e12: "trillion|trillions|tn",
        },
        minus="minus|negative",
        below_zero="below",
        ordinal_endings="st|nd|rd|th",
        stated_in="in",
        unscaled="per|eps|margin|ratio|rate|percent|percentage|growth|date|price|employees|headcount|number of",
        working="business|working|work|trading",
        calendar="calendar",
        kinds_of_day="consecutive|straight|full|whole|more|extra|additional|further|paid|unpaid|unused|vacation|sick",
        quarter="quarter",
        half_year="half(?= of (?:the )?(?:year|fiscal|fy|20\\d\\d)| 20\\d\\d)",
        fiscal="fiscal|financial",
        about="about|around|approximately|approx.|roughly|nearly|almost|circa|ca.|some|estimated|close to",
        more_than="more than|greater than|higher than|longer than|older than",
        at_least="over|above|exceeding|exceeds|exceeded|upwards of|at least|no less than|no fewer than|minimum of",
        less_than="newer than|less than|fewer than|lower than|shorter than|younger than",
        at_most="under|below|up to|at most|no more than|not more than|maximum of",
        or_more=" or (?:more|older|higher|over)|-plus",
        or_less=" or (?:less|fewer|under|younger)",
        limits="limit|maximum|minimum|max|min|cap|capped|ceiling|floor|threshold|within|until|before|after|beyond|than"
        "|must|required?|allowed|may",
        between="between",
        range_words=" (?:to|and|or|through) |-to-|- to ",
        downward="loss|lost|deficit|outflow|negative|minus|f[ae]ll|down|declin|decreas|drop|reduc|lower|shr[ai]nk|spen[dt]"
        "|paid|pay|cost|expens|charge|used|purchas|below|impair|write",
        changed_from="from|against|versus|vs\\.?|compared (?:with|to)",
        factors="twice|thrice|half|third|quarter",
        times_as_much="times|x|-fold",
        points="points?|pp|pts",
        compares="than|up|down|more|less|fewer|ahead|behind|short|extra|difference|gap",
        margins="over|under|above|below|late|early|earlier|later",
        remainders="left|remaining|remainder|rest|saves?|saving|difference|gap|short|than",
        totals="total|totall?ing|combined|altogether|together|in all",
        adjusts="discount|off|tax|vat|tip|markup|premium|change|growth|swing",
        greater="more|higher|longer|larger|bigger|heavier|faster|older",
        smaller="less|fewer|lower|shorter|smaller|lighter|slower|younger|cheaper",
        average="average|mean\\b",
        reckoning="total|totalling|combined|altogether|sum|add|plus|minus|less|more|difference|gap|work|come|amount|equal"
        "|leave|left|remain|remainder|rest|save|saving|extra|point|time|average|increase|rise|grow|decrease|fall|drop"
        "|decline|down|higher|lower|share|account|last|away|day|week|month|year|hour|cost|pay|owe|cheaper|longer|shorter"
        "|lighter|heavier|faster|slower|bigger|smaller|larger|ahead|behind|daily|weekly|monthly|annual|half|twice|double",
        per="per|each|every",
        per_period="an?",
        periods={
            "minute": "minute", "hour": "hour", "day": "day|night", "week": "week", "month": "month|mo",
            "quarter": "quarter", "year": "year|annum",
        },
        period_adverbs={
            "hour": "hourly", "day": "daily|nightly", "week": "weekly", "month": "monthly", "quarter": "quarterly",
            "year": "yearly|annual|annually",
        },
        how_often=r"twice|thrice|\w+ times|apiece|each(?=\W*$)",
        months=by_month("january february march april may june july august september october november december"),
        short_months=by_month("jan feb mar apr - jun jul aug sep|sept oct nov dec"),
        day_endings="st|nd|rd|th",
        of="of",
        until="to|and|until",
        times={0: "midnight", 720: "noon|midday"},
        o_clock="o['’]clock",
    ),
)  # fmt: skip
