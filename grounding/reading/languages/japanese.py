"""Japanese, beyond the characters that it shares with Chinese. Like that, it is read in any text."""

from grounding.reading.languages.language import Framing, Language, Measures, Rule

_AS_FOLLOWS = "[^、。]{0,30}(?:以下|次|下記)の(?:通り|とおり)です"

LANGUAGE = Language(
    code="ja",
    decimal_comma=False,
    everywhere=True,
    framing=Framing(
        refusals=(
            Rule("no information", "その情報はありません。", "情報(?:は|が)ありません"),
            Rule("do not know", "分かりません。", "分かりません|見つかりません"),
        ),
        announcements=_AS_FOLLOWS,
        points_ahead=_AS_FOLLOWS,
        source_titles="出典",
    ),
    measures=Measures(
        units={"m": "メートル", "hour": "時間", "week": "週間", "month": "ヶ月", "year": "歳", "jpy": "円"},
        o_clock="時(?!間)",
    ),
)
