"""Chinese. Its script cannot be taken for another's, so its phrases are read in any text."""

from grounding.reading.languages.language import Framing, Language, Measures, Rule, Syntax

LANGUAGE = Language(
    code="zh",
    decimal_comma=False,
    everywhere=True,
    syntax=Syntax(
        no_denial="仅|常",
        filler_characters="|".join("的了是在和与與及或也都就而着著之其这這那有个個为為于於被把吗呢吧啊"),
        negating_characters="|".join("不没沒未无無非"),
    ),
    framing=Framing(
        attributions=(Rule("according to", "根据提供的文档", "根据(?:提供的|以上|上述)?(?:文档|资料|上下文|信息)"),),
        refusals=(
            Rule("cannot", "我无法回答。", "无法(?:回答|找到|确定)"),
            Rule("not mentioned", "文中没有提到价格。", "(?:没有|未)(?:找到|提到|提及|相关信息)"),
        ),
        courtesies=(Rule("hope and thanks", "希望对您有帮助。", "希望.{0,12}帮助|谢谢"),),
        greetings="好的|当然|您好|你好",
        announcements="以下是",
        turns="但",
        source_titles="参考(?:文献|资料)?|来源",
        source_names="来源|文档",
    ),
    measures=Measures(
        units={
            "mm": "毫米", "cm": "厘米", "m": "米", "km": "公里|千米", "m²": "平方米", "km²": "平方公里", "mg": "毫克",
            "g": "克", "kg": "公斤|千克", "tonne": "吨", "ml": "毫升", "second": "秒", "minute": "分钟", "hour": "小时",
            "day": "天", "week": "周", "month": "个月", "year": "岁", "°": "度", "usd": "美元", "€": "欧元",
            "cny": "元",
        },
        scales={1e3: "千", 1e4: "万|萬", 1e6: "百万", 1e7: "千万", 1e8: "亿|億", 1e12: "万亿|兆"},
        about="约|大约|約|近",
        more_than="超过",
        at_least="至少",
        less_than="不到",
        at_most="最多",
        or_more="以上",
        or_less="以下",
        range_words="至|到",
        period_adverbs={"day": "每天|每日", "week": "每周", "month": "每月", "year": "每年"},
        o_clock="点钟?",
    ),
)  # fmt: skip
