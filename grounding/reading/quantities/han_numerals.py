"""Numbers written in Han characters, as in Chinese and Japanese."""

import re

from grounding.reading.languages.language import counting

_MAY_BE_HAN = re.compile(r"[\d一二两兩三四五六七八九十]")
_HAN_DIGITS = counting("零|〇 一 二|两|兩 三 四 五 六 七 八 九")
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 1e4, "亿": 1e8}
HAN_NUMBER = re.compile(
    r"(?<![\d周期第])[一二两兩三四五六七八九十][零一二两三四五六七八九十百千万亿]{0,15}(?=[个個名人位天年次层家本种元米岁台条张件座])"
)


def may_have_han_number(text: str) -> bool:
    return not text.isascii() and _MAY_BE_HAN.search(text) is not None


def han_value(text: str) -> float:
    total = group = digit = 0.0
    for char in text:
        if char in _HAN_DIGITS:
            digit = _HAN_DIGITS[char]
        elif _HAN_POWERS[char] >= 1e4:
            total, group, digit = total + (group + digit) * _HAN_POWERS[char], 0, 0
        else:
            group, digit = group + (digit or 1) * _HAN_POWERS[char], 0
    return total + group + digit
