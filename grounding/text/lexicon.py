"""Word lists. They are short on purpose: a word left out here is checked, a word put in never is."""

import unicodedata


def word_set(words: str) -> frozenset[str]:
    """The space-separated words without their accents, as `words.fold` leaves them."""
    plain = "".join(c for c in unicodedata.normalize("NFD", words.casefold()) if not unicodedata.combining(c))
    return frozenset(plain.split())


# Grammar words, which also tell the languages apart.
GRAMMAR = {
    "en": word_set("""
        a an the this that these those it its itself they them their theirs themselves he him his himself she her
        hers herself we us our ours you your yours yourself i me my mine myself is are was were be been being am has
        have had having do does did doing done will would shall should can could may might must of in on at to for
        from by with as into onto about over under up out off than then so and or but if because while when where
        which who whom whose what how why whether there here also too very just both each either any some such
        other others another own same s t d ll m re ve upon within through throughout during among amongst between
        across along around per via since until till though although yet still even ever"""),
    "de": word_set("""
        der die das den dem des ein eine einen einem einer eines und oder aber ist sind war waren wird werden wurde
        wurden worden sein seine seiner seinen hat haben hatte hatten kann können muss müssen soll sollen im in am an
        auf aus bei beim mit nach von vom zu zum zur für über unter um durch bis als wie wenn dass weil auch noch
        schon sehr es er sie wir ich ihr ihre ihren ihrer ihnen sich man dies diese dieser dieses diesen diesem da
        dort hier so dann denn doch was wer wo welche gibt sowie pro je außerdem zudem jedoch laut ja also dabei"""),
    "fr": word_set("""
        le la les l un une des du de d et ou mais est sont était étaient été être a ont avait avoir sera seront peut
        peuvent doit doivent à au aux en dans sur sous par pour avec chez vers entre que qu qui quoi dont où ce cet
        cette ces c il elle ils elles on nous vous je j se s son sa ses leur leurs notre votre vos nos y lui aussi
        très donc car si comme également cependant selon oui ainsi alors"""),
    "es": word_set("""
        el la los las lo un una unos unas de del y e o u pero es son era eran fue fueron ser sido está están estar
        ha han había hay tiene tienen puede pueden debe deben a al en con por para sobre entre desde hasta que quien
        cual donde cuando como este esta estos estas ese esa eso esto él ella ellos ellas se su sus le les me mi nos
        tu usted también muy ya si porque además según así entonces"""),
}

# English words that connect, hedge or frame a statement without adding a fact to check.
DISCOURSE = word_set("""
    additionally furthermore moreover however therefore thus hence overall finally lastly firstly secondly thirdly
    meanwhile nevertheless nonetheless instead otherwise consequently similarly likewise indeed actually basically
    essentially generally typically usually often sometimes specifically particularly especially notably simply
    really quite rather well yes etc eg ie e g include includes included including various variety several like
    regarding according based despite unfortunately fortunately please let able respectively namely whereas
    alternatively currently seem seems seemed appear appears offer offers offered offering provide provides provided
    providing get gets got getting thing things something someone certain known called named located situated
    due next once now mr mrs ms dr say says said saying stated stating mention mentions mentioned mentioning noted
    noting describes described describing highlights highlighted highlighting expressed expressing indicate indicates
    indicated indicating suggests suggesting citing commented remarked emphasizes emphasized explains explained
    refers referred making""")

NEGATIONS = {
    "en": word_set("not no never cannot neither nor none nobody nothing without"),
    "de": word_set("nicht kein keine keinen keinem keiner keines nie niemals weder ohne nein"),
    "fr": word_set("ne n pas jamais aucun aucune ni sans non"),
    "es": word_set("no nunca jamás ningún ninguna ninguno ni sin tampoco"),
}
CJK_NEGATIONS = frozenset("不没沒未无無非")
CJK_GRAMMAR = frozenset("的了是在和与與及或也都就而着著之其这這那有个個为為于於被把吗呢吧啊")

# Words that deny without a "not": "fails to cover" agrees with "does not cover".
IMPLIED_NEGATIONS = word_set("""
    lack lacks lacked lacking fail fails failed failing failure unable refuse refuses refused refusing deny denies
    denied denying avoid avoids avoided avoiding prevent prevents prevented preventing exclude excludes excluded
    excluding except unavailable absence absent hardly rarely barely instead rather unless non stop stops stopped
    declined prohibited forbidden banned impossible unlikely refrain unclear unknown yet little few free""")

# Forms that the stemmer leaves apart from their base, as base:form,form.
_IRREGULAR = """
    begin:began,begun become:became break:broke,broken bring:brought build:built buy:bought catch:caught
    child:children choose:chose,chosen come:came deal:dealt die:died,dying,dies,death,deaths,dead draw:drew,drawn
    drink:drank drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought flee:fled
    fly:flew,flown foot:feet forbid:forbade,forbidden forget:forgot,forgotten freeze:froze,frozen give:gave,given
    go:went,gone,goes grow:grew,grown,growth hear:heard hide:hid,hidden hold:held keep:kept know:knew lead:led
    leave:left lend:lent lose:lost,loss make:made man:men mean:meant meet:met mouse:mice pay:paid people:persons,person
    ride:rode,ridden rise:rose,risen run:ran see:saw,seen seek:sought sell:sold send:sent shoot:shot
    show:shown sing:sang,sung sink:sank,sunk sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood
    steal:stole,stolen strike:struck take:took,taken teach:taught tell:told think:thought throw:threw,thrown
    tooth:teeth understand:understood wear:wore,worn win:won withdraw:withdrew,withdrawn woman:women wife:wives
    write:wrote,written knife:knives center:centre,centres theater:theatre,theatres license:licence,licences
    program:programme,programmes street:st avenue:ave road:rd boulevard:blvd suite:ste ambience:ambiance"""
BASE_FORMS = {form: entry.split(":")[0] for entry in _IRREGULAR.split() for form in entry.split(":")[1].split(",")}
