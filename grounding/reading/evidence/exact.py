"""An index of the links, addresses, codes and names in some texts."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from grounding.reading.lazy import lazy
from grounding.reading.text.identifiers import (
    Form,
    Identifier,
    is_compound,
    is_placeholder,
    read_identifiers,
    same_link,
    spellings,
)

_LINKS_TRIED = 500  # that a placeholder is compared with
_NAMED = (Form.NAME, Form.FLAG)
_TELLING = 5  # letters; names that begin with a shorter word, such as "max" or "user", have little in common
_ALONE = "~"  # stands for the host of a path that a text gives without one


class Spellings:
    """The identifiers of some numbered texts. A search is among the texts for which `within` holds."""

    def __init__(self, texts: Mapping[int, str]) -> None:
        self._texts = texts

    def _index(self, read: Callable[[str], Iterable[str]]) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, text in self._texts.items():
            for spelling in dict.fromkeys(read(text)):
                found.setdefault(spelling, []).append(number)
        return found

    @lazy
    def _names(self) -> dict[str, list[int]]:
        return self._index(spellings)

    @lazy
    def _links(self) -> dict[str, list[int]]:
        return self._index(_links_and_their_parts)

    @lazy
    def _templates(self) -> list[str]:
        return [link for link in self._links if any(map(is_placeholder, link.split("/")))][:_LINKS_TRIED]

    @lazy
    def _families(self) -> dict[str, list[int]]:
        return self._index(lambda text: (_family(one) for one in read_identifiers(text) if one.form in _NAMED))

    def know(self, word: str) -> bool:
        """Whether a text has this word, such as a domain or a version."""
        return word in self._names or f"v{word}" in self._names

    def have_one_like(self, identifier: Identifier) -> bool:
        """Whether a text has a similar name: `timeout_ms` for `timeout_secs`, or `--dry-run` for `--dryrun`."""
        return _family(identifier) in self._families

    def have(self, identifier: Identifier, within: Callable[[int], bool] = lambda _: True) -> bool:
        spelling = identifier.spelling
        if identifier.form is Form.LINK:
            return self._have_link(spelling, lambda link: any(map(within, self._links.get(link, ()))))
        if identifier.form is Form.ADDRESS:
            return any(map(within, self._links.get(spelling, ())))
        *owners, last = spelling.split(".")  # the first parts of `client.jobs.list` may be the code's own names
        ways = [spelling, *([f"{owners[-1]}.{last}"] if owners else [])]
        ways += [last] if is_compound(identifier.text.rpartition(".")[2]) else []
        return any(within(number) for way in ways for number in self._names.get(way, ()))

    def _have_link(self, spelling: str, is_given: Callable[[str], bool]) -> bool:
        """Whether a link is given, whole or as a base address and a path, as documentation often does."""
        cuts = (place for place, char in enumerate(spelling) if char == "/" and place)
        paths = [spelling[cut:] for cut in cuts if is_given(spelling[:cut])]
        if is_given(spelling) or any(map(is_given, (_ALONE + path for path in paths))):
            return True
        has_placeholder = any(map(is_placeholder, spelling.split("/")))
        links = list(self._links)[:_LINKS_TRIED] if has_placeholder else self._templates
        ways = [spelling, *(_ALONE + path for path in paths)]
        return any(same_link(link, way) and is_given(link) for way in ways for link in links)


def _family(identifier: Identifier) -> str:
    if identifier.form is Form.FLAG:
        return "--" + identifier.spelling.replace("-", "")
    first = re.split(r"[-_.]|(?<=[a-z])(?=[A-Z])", identifier.text)[0].lower()
    return first if len(first) >= _TELLING else identifier.spelling


def _links_and_their_parts(text: str) -> Iterator[str]:
    """Each link of the text, its host, and each ending of its path."""
    for one in read_identifiers(text.replace("\\/", "/")):
        if one.form in (Form.LINK, Form.ADDRESS):
            link = one.spelling
            yield from (link, link.rpartition("@")[2].partition("/")[0] or _ALONE + link)
            yield from (link[place:] for place, char in enumerate(link) if char == "/")
