"""Everyday English words. A writer adds these freely when retelling a source, so their absence says little."""

from grounding.text.words import stems

EVERYDAY = frozenset(
    stems(
        """
        ability accept access accord achieve act action active activity add additional address affect agree
        ahead aim allow alone amount answer apply appreciate approach appropriate area argue ask aspect
        associate assist attempt attention attribute available average avoid aware back bad base basic become
        begin believe benefit best better big bring business call care careful case cause center challenge
        change characteristic check choice choose claim clear close come comment common compare complain
        complaint complete concern condition consider consist consistent contain continue contribute
        convenient create criticize crucial current customer day deal decide decision define depend describe
        desire detail determine develop difference different difficult direct disappoint discuss
        dissatisfaction diverse early easy effect effective effort emphasize enable encourage end enjoy enough
        ensure entire essential establish establishment event example excellent exceptional exist expect
        experience explain express face fact factor fail fall far favorable feature feedback feel final find
        finish first focus follow form found full function further general give go goal good great group hand
        happen hard help high hold hope idea identify impact important improve incident increase individual
        information initial instance intend interest involve issue item keep key kind know lack large last
        late later lead learn leave less level likely limit list little local location long look low main
        maintain major make manner many matter mean method mixed more most move much multiple near necessary
        need negative new notable note notice number numerous observe obtain occur open operate opinion
        opportunity option order part particular patron people perform period place plan play point popular
        positive possible potential praise prepare present prevent previous primary problem process produce
        proper purpose put quality question quick raise range rate rating rave reach ready real reason receive
        recent recommend reduce refer relate remain remove report represent require respond response result
        reveal review reviewer right role satisfy second see seek select selection serve service set share
        short show side significant similar simple situation small source speak special specific spot stand
        start state stay step strong subject success suitable support take talk tell tend term think third
        time top total true try turn type understand unique use user value vary view visit visitor want way
        whole wide work write""".split(),
        "en",
    )
)
