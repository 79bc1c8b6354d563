"""Units, currencies and scales, and how they convert."""

from typing import NamedTuple


class Unit(NamedTuple):
    """A written value times `factor`, plus `shift`, is the value in the dimension's base unit."""

    dimension: str
    factor: float = 1.0
    shift: float = 0.0


_TABLE: dict[str, dict[float, str]] = {
    "percent": {1: "% ％ percent percentage per_cent pct prozent pour_cent por_ciento"},
    "points": {1: "percentage_point percentage_points prozentpunkte", 0.01: "bps basis_point basis_points"},
    "length": {
        1e-9: "nm nanometer nanometers nanometre nanometres",
        1e-3: "mm millimeter millimeters millimetre millimetres 毫米",
        1e-2: "cm centimeter centimeters centimetre centimetres zentimeter centímetros centimètres 厘米",
        1: "m meter meters metre metres metern mètre mètres metro metros 米 メートル",
        1e3: "km kms kilometer kilometers kilometre kilometres kilometern kilomètres kilómetros 公里 千米",
        0.0254: "inch inches",
        0.3048: "ft foot feet",
        0.9144: "yd yard yards",
        1609.344: "mi mile miles",
    },
    "area": {
        1: "m² m2 sqm square_meter square_meters square_metre square_metres quadratmeter 平方米",
        1e6: "km² km2 sq_km square_kilometers square_kilometres 平方公里",
        0.09290304: "ft² sq_ft sq._ft sqft square_foot square_feet",
        2589988.11: "sq_mi square_mile square_miles",
        4046.856: "acre acres",
        1e4: "ha hectare hectares hektar",
    },
    "mass": {
        1e-6: "mcg µg μg ug microgram micrograms",
        1e-3: "mg milligram milligrams milligramm 毫克",
        1: "g gram grams gramm grammes gramos 克",
        1e3: "kg kgs kilo kilos kilogram kilograms kilogramm kilogrammes kilogramos 公斤 千克",
        1e6: "tonne tonnes tonnen ton tons metric_tons toneladas 吨",
        28.349523: "oz ounce ounces",
        453.59237: "lb lbs pound pounds",
    },
    "volume": {
        1e-3: "ml milliliter milliliters millilitre millilitres 毫升",
        1: "l liter liters litre litres litro litros",
        3.785412: "gal gallon gallons",
        0.2365882: "cup cups",
        0.01478676: "tbsp tablespoon tablespoons",
        0.00492892: "tsp teaspoon teaspoons",
    },
    "duration": {
        1e-3: "ms millisecond milliseconds",
        1: "sec secs second seconds sekunden secondes segundos 秒",
        60: "min mins minute minutes minuten minuto minutos 分钟",
        3600: "h hr hrs hour hours stunde stunden heure heures hora horas 小时 時間",
        86400: "day days tag tage tagen jour jours día días 天",
        604800: "week weeks woche wochen semaine semaines semana semanas 周 週間",
        2629800: "month months monat monate monaten mois mes meses 个月 ヶ月",
        31557600: "yr yrs year years jahr jahre jahren ans année années año años 岁 歳",
        315576000: "decade decades",
        3155760000: "centuries",
    },
    "speed": {1: "km/h kph kmh kilometers_per_hour kilometres_per_hour", 1.609344: "mph miles_per_hour", 3.6: "m/s"},
    "data": {1e3: "kb kilobytes", 1e6: "mb megabytes", 1e9: "gb gigabyte gigabytes", 1e12: "tb terabyte terabytes"},
    "bandwidth": {1e3: "kbps", 1e6: "mbps mbit/s", 1e9: "gbps gbit/s"},
    "power": {1: "w watt watts", 1e3: "kw kilowatts", 1e6: "mw megawatt megawatts", 1e9: "gw gigawatt gigawatts"},
    "energy": {1: "wh", 1e3: "kwh", 1e6: "mwh", 1e9: "gwh"},
    "frequency": {1: "hz", 1e3: "khz", 1e6: "mhz", 1e9: "ghz"},
    "degrees": {1: "° º deg degree degrees grad degrés grados 度"},
    "temperature": {1: "°c ºc °_c ℃ celsius degrees_c degrees_celsius degree_celsius degrees_centigrade grad_celsius"},
    "money:USD": {1: "$ us$ usd dollar dollars us_dollars dólares 美元", 0.01: "cent cents ¢"},
    "money:EUR": {1: "€ eur euro euros 欧元"},
    "money:GBP": {1: "£ gbp pounds_sterling", 0.01: "pence"},
    "money:JPY": {1: "¥ ￥ jpy yen 円"},
    "money:CNY": {1: "cny rmb yuan 元"},
    "money:INR": {1: "₹ inr rs rs. rupee rupees"},
    "money:CHF": {1: "chf franken francs"},
    "money:CAD": {1: "c$ ca$ cad canadian_dollars"},
    "money:AUD": {1: "a$ au$ aud australian_dollars"},
}
UNITS = {
    name.replace("_", " "): Unit(dimension, factor)
    for dimension, factors in _TABLE.items()
    for factor, names in factors.items()
    for name in names.split()
}
POUND = UNITS["lb"]
CELSIUS, FAHRENHEIT = Unit("temperature"), Unit("temperature", 5 / 9, -160 / 9)
UNITS |= dict.fromkeys(("°f", "ºf", "° f", "℉", "fahrenheit", "degrees f", "degrees fahrenheit"), FAHRENHEIT)
UNITS["f"] = FAHRENHEIT
UNITS["c"] = CELSIUS

CURRENCY_PREFIX = r"(?:US|CA?|AU?)?\$|[€£¥￥₹]|\b(?:USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|Rs\.?)"

_SCALES = {
    1e2: "hundred",
    1e3: "thousand tausend mille mil 千",
    1e4: "万 萬",
    1e5: "lakh",
    1e6: "million millions millionen millón millones mio mio. mn mln 百万",
    1e7: "crore 千万",
    1e8: "亿 億",
    1e9: "billion billions bn milliarde milliarden mrd mrd. milliard milliards mil_millones",
    1e12: "trillion trillions tn billionen billones 万亿 兆",
    12: "dozen",
}
SCALES = {name.replace("_", " "): float(factor) for factor, names in _SCALES.items() for name in names.split()}
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
