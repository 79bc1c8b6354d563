"""Writes the table of physical units from Pint, which takes too long to load for every check. No arguments."""

from pathlib import Path

import pint

TABLE = Path(__file__).parents[2] / "grounding" / "reading" / "quantities" / "units.tsv"

# By dimension, its base unit and the units that prose uses, each as `prefixes:Pint's name:symbols:other names`.
# Of symbols that differ only in case, the first is the one meant in lower case: "mb" is MB, and "mw" is MW.
UNITS = {
    "length": ("m", "nano micro milli centi kilo:meter:m:metre", ":micron::", ":inch:inch:inches", ":foot:ft:feet",
               ":yard:yd:", ":mile:mi:", ":nautical_mile:nmi:"),
    "area": ("m²", "milli centi kilo:m²:m²,m2:", ":m²:sqm,sq m:", ":km²:sq km:", ":ft²:ft²,sq ft,sq. ft,sqft:",
             ":in²:in²,sq in:", ":mi²:mi²,sq mi:", ":acre::", ":hectare:ha:"),
    "volume": ("l", "micro milli centi deci:liter:l:litre", "centi:m³:m³,m3:cubic meter,cubic metre",
               ":ft³:ft³,cu ft:cubic feet", ":gallon:gal:", ":quart::", ":pint::", ":cup::",
               ":fluid_ounce:fl oz,fl. oz:", ":tablespoon:tbsp:", ":teaspoon:tsp:"),
    "mass": ("g", "nano micro milli kilo:gram:g:", ":microgram:mcg:", ":metric_ton::tonne", ":ounce:oz:",
             ":pound:lb,lbs:", ":stone::"),
    "speed": ("km/h", "kilo:m/s:m/s:", ":km/h:km/h,kph,kmh:", ":mi/h:mph:", ":ft/s:ft/s:", ":knot:kn,kts:"),
    "acceleration": ("m/s²", ":m/s²:m/s²,m/s2:"),
    "length/volume": ("m/l", ":mi/gal:mpg:"),
    "data": ("B", "kilo mega giga tera peta kibi mebi gibi tebi:byte:B:", "kilo mega giga tera:bit:b,bit:"),
    "bandwidth": ("bit/s", "kilo mega giga tera:bit/s:bps,b/s,bit/s:", "kilo mega giga tera mebi gibi:byte/s:Bps,B/s:"),
    "power": ("W", "kilo mega giga milli:watt:W:", ":horsepower:hp:"),
    "energy": ("Wh", "kilo mega giga tera milli:watt_hour:Wh:", "kilo mega giga:joule:J:",
               ":kilocalorie:kcal:calorie", ":british_thermal_unit:Btu:"),
    "frequency": ("Hz", "kilo mega giga:hertz:Hz:"),
    "rotation": ("rpm", ":rpm:rpm:"),
    "pressure": ("Pa", "hecto kilo mega giga:pascal:Pa:", "milli:bar:bar:", ":bar::", ":psi::",
                 ":mmHg:mmHg,mm Hg:", ":atm:atm:"),
    "force": ("N", "kilo:newton:N:", ":lbf:lbf:"),
    "torque": ("N·m", ":N·m:Nm,N·m:newton meter,newton metre", ":foot_pound:ft lb,ft lbs,lb ft:"),
    "voltage": ("V", "milli kilo:volt:V:"),
    "current": ("A", "micro milli:ampere:A:amp"),
    "charge": ("Ah", "milli:ampere_hour:Ah:amp hour"),
    "resistance": ("ohm", "kilo mega:ohm:Ω:"),
    "substance": ("mol", "nano micro milli:mol:mol:"),
    "temperature": ("°C", ":°C:°C,ºC,° C,℃,C:", ":°F:°F,ºF,° F,℉,F:", ":kelvin::"),
}  # fmt: skip
_ALSO_WRITTEN = {"k": "K", "µ": "μu", "μ": "µu"}


def rows():
    """Each unit's dimension, factor, shift, symbols and names."""
    registry = pint.UnitRegistry()
    for dimension, (base, *entries) in UNITS.items():
        for entry in entries:
            prefixes, unit, symbols, others = entry.split(":")
            names = [unit.replace("_", " ")] * unit.replace("_", "").isalpha() * (unit not in symbols.split(","))
            names += filter(None, others.split(","))
            for prefix in ("", *prefixes.split()):
                zero, one = (registry.Quantity(value, prefix + unit).m_as(base) for value in (0, 1))
                mark = registry.get_symbol(f"{prefix}meter").removesuffix("m")
                marks = [mark, *_ALSO_WRITTEN.get(mark, "")] if mark != "k" or "b" in base.lower() else [mark]
                words = [prefix + name for name in names if not (prefix and name.startswith("cubic"))]
                plurals = [f"{word}s" for word in words if not word.endswith(("s", "z", "ch", "eet", "oot", "psi"))]
                written = [each + symbol for each in marks for symbol in symbols.split(",") if symbol]
                yield dimension, f"{one - zero:.12g}", f"{zero:.12g}", "|".join(written), "|".join(words + plurals)


def table():
    head = "# Written by `python -m tests.training.units`: dimension, factor, shift, symbols, names"
    return "\n".join([head, *map("\t".join, rows()), ""])


if __name__ == "__main__":
    TABLE.write_text(table(), encoding="utf-8")
