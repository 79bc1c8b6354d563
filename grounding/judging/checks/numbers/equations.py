"""Reading a sum that the answer writes out itself, as in "400 GB × $0.08 = $32"."""

import ast
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from grounding.reading.claims.statement import Statement
from grounding.reading.quantities.quantity import Quantity

_EQUALS = re.compile(r"[=≈][\s*~]*$")
_SIGNS = str.maketrans("×x·÷−–", "***/--")
# Between two figures: the first one's noun, then an operator among any brackets.
_OPERATOR = re.compile(r"(?:[ /]*[^\W\d_]{2,}){0,3}?([\s)]*(?:[-+*/×·÷−–]|\bx\b)[\s(]*)")
_TAIL = re.compile(r"(?:[ /]*[^\W\d_]{2,}){0,3}([\s)]*)")
_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_MOST_TERMS = 30


class Equation(NamedTuple):
    written: str
    terms: list[Quantity]
    results: tuple[float, ...]  # with the figures as they are written, and in their base units


def equation_for(statement: Statement, result: Quantity) -> Equation | None:
    """The sum on the left of the equals sign before `result`, if there is one."""
    text = statement.text.replace("**", "  ")
    equals = _EQUALS.search(text, max(0, result.start - 12), result.start)
    before = [q for q in statement.quantities if equals and q.end <= equals.start() and q.values and not q.loose]
    if not equals or not before or not (tail := _TAIL.fullmatch(text, before[-1].end, equals.start())):
        return None
    terms, form = [before.pop()], "{}" + tail[1]
    while before and len(terms) < _MOST_TERMS and (sign := _OPERATOR.fullmatch(text, before[-1].end, terms[0].start)):
        terms, form = [before.pop(), *terms], "{}" + sign[1].translate(_SIGNS) + form
    opened = max(0, form.count(")") - form.count("("))
    try:
        results = tuple(
            _value(ast.parse(" ".join(("(" * opened + form).format(*values).split()), mode="eval").body)
            for values in zip(*map(_readings, terms), strict=True)
        )
    except (SyntaxError, ZeroDivisionError, KeyError):
        return None
    written = "(" * opened + " ".join(text[terms[0].start : equals.start()].split())
    return Equation(written, terms, results) if len(terms) > 1 else None


def _readings(quantity: Quantity) -> tuple[float, float]:
    whole = 100 if quantity.dimension == "percent" else 1
    return quantity.values[0] / whole, quantity.amounts[0] / whole


def _value(node: ast.expr) -> float:
    if isinstance(node, ast.BinOp):
        return _OPERATIONS[type(node.op)](_value(node.left), _value(node.right))
    if isinstance(node, ast.UnaryOp):
        return -_value(node.operand)
    return float(vars(node)["value"])
