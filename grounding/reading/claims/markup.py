"""An answer's markup, blanked out so that every other character keeps its position."""

import html
import re

from grounding.reading.text.html_text import ENTITY, TAG
from grounding.reading.text.sentences import Range

_REASONING = re.compile(
    r"<(think|thinking|reasoning|scratchpad)>(?:[^<]++|<(?!/\1>))*+(?:</\1>|\Z)|\A(?:[^<]++|<(?!/?think>))*+</think>"
    r"|<details\b[^<>]{0,200}\btype=.(?:reasoning|think)(?:[^<]++|<(?!/details>))*+(?:</details>|\Z)",
    re.IGNORECASE,
)
# A fence that says it holds Markdown, or one around a whole answer that begins and ends as a sentence does.
_PROSE_FENCE = re.compile(
    r"^(?P<open>(?P<bar>`{3,9})(?:markdown|md)[ \t\r]*\n).*?(?P<close>^(?P=bar)[ \t\r]*$|\Z)", re.DOTALL | re.MULTILINE
)
_FENCED_ANSWER = re.compile(r"\s*(?P<open>```(?:te?xt|plain\w*)?\s*\n)(?=[A-Z])[^`=;{}]+[.!?]\s*(?P<close>```)\s*")
_MARKUP = re.compile(
    rf"`[^`\n]{{1,2000}}`|(?P<blank>(?<=\])\([^()\s]{{1,500}}\)|</?(?:answer|response|final_answer)>|{TAG})"
    rf"|(?P<entity>{ENTITY})",
    re.IGNORECASE | re.VERBOSE,
)
_FORMULA = re.compile(
    r"\\\((?:[^\\]|\\[^()]){1,1000}+\\\)|\\\[(?:[^\\]|\\[^\[\]]){1,2000}+\\\]|\$\$(?:[^$\\]|\\.){1,2000}+\$\$"
    r"|(?<![\\\w])\$(?=[^$\n]{0,300}[\\^])(?:[^$\\\n]|\\.){1,300}+(?<!\s)\$(?!\d)"
)
_IN_FORMULA = re.compile(r"\d+(?:(?:\{,\}|\\,)\d{3})+|\\[a-zA-Z]+|\\.|\}\{|[{}$]|(?<=\w)_", re.DOTALL)
_COMMANDS = {
    r"\times": "×", r"\cdot": "×", r"\approx": "≈", r"\le": "≤", r"\leq": "≤", r"\ge": "≥", r"\geq": "≥",
    r"\%": "%", r"\$": "$", "}{": "/",
}  # fmt: skip
_SPACED_UNIT = re.compile(r"(?<=\d)( +)([%a-zA-Z°]+)")


def reasoning_in(answer: str) -> list[Range]:
    """The ranges of a model's reasoning. Some servers drop the opening tag."""
    return [match.span() for match in _REASONING.finditer(answer)] if "<" in answer else []


def fences_around_prose(answer: str) -> list[Range]:
    """The ranges of the fence lines that hold prose and no code."""
    fences = (_FENCED_ANSWER.fullmatch(answer), *_PROSE_FENCE.finditer(answer)) if "```" in answer else ()
    return [fence.span(line) for fence in fences if fence for line in ("open", "close")]


def without_markup(answer: str) -> str:
    """The answer with spaces for HTML tags, links' targets and LaTeX commands."""
    if "\\" in answer or "^" in answer or "$$" in answer:
        answer = _FORMULA.sub(_formula, answer)
    return _MARKUP.sub(_shown, answer) if "](" in answer or "<" in answer or "&" in answer else answer


def _shown(match: re.Match[str]) -> str:
    if match["entity"]:
        return html.unescape(match[0]).ljust(len(match[0]))
    return " " * len(match[0]) if match["blank"] else match[0]


def _formula(formula: re.Match[str]) -> str:
    def shown(match: re.Match[str]) -> str:
        digits = re.sub(r"\{,\}|\\,", ",", match[0]) if match[0][0].isdigit() else ""
        return digits.ljust(len(match[0])) if digits else _COMMANDS.get(match[0], "").rjust(len(match[0]))

    plain = _IN_FORMULA.sub(shown, formula[0]).replace("\n", " ")
    return _SPACED_UNIT.sub(lambda match: f" {match[2]}".ljust(len(match[0])), plain)
