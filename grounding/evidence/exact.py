"""The links, addresses, codes and names that some texts have, for looking an identifier up."""

from collections.abc import Callable, Mapping

from grounding.lazy import lazy
from grounding.text.identifiers import Form, Identifier, is_compound, read_identifiers, same_link, spellings

_LINKS_TRIED = 500  # on one host, where none is spelled just the same


class Spellings:
    """Each text has a number, and a search is among those for which `within` holds."""

    def __init__(self, texts: Mapping[int, str]) -> None:
        self._texts = texts

    @lazy
    def _names(self) -> dict[str, list[int]]:
        names: dict[str, list[int]] = {}
        for number, text in self._texts.items():
            for spelling in set(spellings(text)):
                names.setdefault(spelling, []).append(number)
        return names

    @lazy
    def _links(self) -> dict[str, list[int]]:
        links: dict[str, list[int]] = {}
        for number, text in self._texts.items():
            for one in read_identifiers(text.replace("\\/", "/")):
                if one.form in (Form.LINK, Form.ADDRESS):
                    links.setdefault(one.spelling, []).append(number)
        return links

    def mentions(self, text: str) -> bool:
        return text in self._names or any(text in link for link in self._links)

    def have(self, identifier: Identifier, within: Callable[[int], bool] = lambda _: True) -> bool:
        spelling = identifier.spelling
        if identifier.form in (Form.LINK, Form.ADDRESS):
            if any(map(within, self._links.get(spelling, ()))):
                return True
            return identifier.form is Form.LINK and self._fits_a_link(spelling, within)
        *owners, last = spelling.split(".")  # the first parts of `client.jobs.list` may be the code's own names
        ways = [spelling, *([f"{owners[-1]}.{last}"] if owners else [])]
        ways += [last] if is_compound(identifier.text.rpartition(".")[2]) else []
        return any(within(number) for way in ways for number in self._names.get(way, ()))

    def _fits_a_link(self, spelling: str, within: Callable[[int], bool]) -> bool:
        """Documentation often gives a base address once, and then only paths."""
        links = [link.rpartition("@")[2] for link, numbers in self._links.items() if any(map(within, numbers))]
        links = links[:_LINKS_TRIED]
        bases = [link for link in links if spelling.startswith(link + "/")]
        ways = [spelling, *(spelling[len(base) :] for base in bases)]
        return any(
            same_link(link, way)
            for way in ways
            for link in links
            if way is spelling or link.startswith("/")
            if way.startswith("/") or not link.startswith("/")
        )
