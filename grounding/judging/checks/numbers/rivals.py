"""Matching a claim's figure to the source's figure for the same thing, among the others of its kind."""

import re
from collections.abc import Callable, Iterable, Set
from itertools import pairwise

from grounding.judging.checks.numbers.figure import NOUN_WEIGHT, OWN_SUBJECT, Figure, Mention
from grounding.judging.checks.places import neighbours, place_of, similarity
from grounding.reading.claims.statement import Statement
from grounding.reading.languages.patterns import Phrasing
from grounding.reading.quantities.quantity import COUNT, ORDINAL, TIME, Bound, Quantity, backs, days_of
from grounding.reading.text.words import read_words, split_words

# Shares of the words of the claim's clause. To outrank a figure with the claim's own value, a rival needs these
_OUTRANKS_IN_CLAUSE, _OUTRANKS_IN_SENTENCE = 0.66, 0.8
# and to be the one meant where the claim's value is not given, either of these.
_MEANT_WITH_NOUN, _MEANT_WITHOUT_NOUN = 0.3, 0.5
_WELL_PLACED = 1.0  # the similarity of two places
_COMPARED = Phrasing(r"\b«measures.changed_from» \W*$", re.IGNORECASE)


class Candidates(Figure):
    """Chooses which source figure a claim's refers to. A `match` has the claim's value, and a `rival` another."""

    def could_replace(self, mention: Mention) -> bool:
        quantity, other = self.quantity, mention.quantity
        if other.loose and not (mention.same_noun or (quantity.loose and other.unit == quantity.unit)):
            return False
        if quantity.counts and other.counts and not mention.same_noun and quantity.unit in (COUNT, ORDINAL):
            return False
        if quantity.side * other.side < 0:
            return False
        if quantity.family == "date":
            return other.family == "date" and any(
                a and b for a, b in zip(days_of(quantity)[0], days_of(other)[0], strict=True)
            )
        return True

    def outranks(self, rival: Mention, match: Mention) -> bool:
        """Whether `rival`, not `match`, is the source's figure for what the claim speaks of."""
        if (match.passage.cell is None) != (rival.passage.cell is None):
            return False
        ours, theirs = self.topic & match.passage.context, self.topic & rival.passage.context
        if not (theirs >= ours or rival.passage.cell) or (
            theirs == ours and rival.passage is not match.passage and not rival.passage.cell and not rival.same_noun
        ):
            return False  # its sentence is no closer to the claim
        implied = rival.quantity.bound is not Bound.EXACT and backs(self.quantity, rival.quantity)  # "over 5 years"
        if implied or not self.could_replace(rival):
            return False
        if not match.passage.cell and not (self.quantity.loose or rival.quantity.loose or self.quantity.unit is TIME):
            if rival.passage is match.passage and self._follows_a_name(match) and not self._follows_a_name(rival):
                return False
            tests = self._has_its_date, self._displaces, self._is_anothers, self._has_its_subject
            if any(test(rival, match) for test in tests):
                return True
        if (
            self.quantity.loose
            or rival.quantity.loose
            or (self.quantity.unit is TIME and not rival.close - match.close)
        ):
            return False
        if rival.same_noun != match.same_noun and not (match.passage.cell or rival.passage.cell):
            return rival.same_noun and match.quantity.counts is not None and rival.wide >= match.wide
        if match.passage.cell or rival.passage.cell:
            return self._is_better_field(rival, match)
        if not match.passage.beside(match.quantity) - self.topic:
            return False  # nothing says that the match is about something else
        if rival.passage is match.passage:
            return (
                self._qualified_alike(rival, match)
                or self._is_second_predicate(rival, match)
                or (rival.close > match.close and rival.close >= self.near and self._both_stand_alone(rival, match))
            )
        return (
            rival.wide > match.wide
            and rival.fit > match.fit
            and len(rival.close) >= _OUTRANKS_IN_CLAUSE * len(self.near)
            and len(rival.wide & self.near) >= _OUTRANKS_IN_SENTENCE * len(self.near)
        )

    def _has_its_subject(self, rival: Mention, match: Mention) -> bool:
        """Whether, of two like sentences, the rival's begins as the claim does and the match's with something else."""
        if not (match.close and rival.close >= match.close and rival.wide >= self.near | match.wide):
            return False
        statements = self.claim.statement, rival.passage, match.passage
        ours, rivals, matches = (next((word.keys[0] for word in one.content), None) for one in statements)
        return ours == rivals and ours not in match.passage.context and matches not in self.topic

    def _has_its_date(self, rival: Mention, match: Mention) -> bool:
        """Whether only the rival has the claim's date: "$150 in 2023" against "$120 in 2023 and $150 in 2024"."""
        ours = _date_after(self.claim.statement, self.quantity)
        matches, rivals = (_date_after(one.passage, one.quantity) for one in (match, rival))
        return bool(ours and matches) and matches != ours == rivals and rival.passage is match.passage

    def _follows_a_name(self, mention: Mention) -> bool:
        """Whether it is the first figure of its kind after a name that the claim has too."""
        passage, quantity = mention.passage, mention.quantity
        like = (q.end for q in passage.quantities if q.end <= quantity.start and q.family == quantity.family)
        start = max(like, default=0)
        between = (word for word in passage.content if start <= word.start < quantity.start and word.start > 0)
        return any(passage.text[word.start].isupper() and word.keys[0] in self.near for word in between)

    def _displaces(self, rival: Mention, match: Mention) -> bool:
        """Whether the rival stands in the figure's place, and the match among words that the claim does not have."""
        statement, ours = self.claim.statement, self.quantity
        if rival.quantity.unit != ours.unit or match.quantity.side or self.in_its_place(match):
            return False
        borrows_subject = rival.passage is not match.passage or rival.quantity.start > match.quantity.start
        if (ours.counts and not match.quantity.counts) or not (borrows_subject or match.close <= rival.close):
            return False
        place = place_of(statement, ours.lead, ours.end)
        rivals, matches = (
            similarity(place, place_of(m.passage, m.quantity.lead, m.quantity.end)) for m in (rival, match)
        )
        if self.in_its_place(rival) and rival.wide >= self.near and rivals >= max(matches, _WELL_PLACED):
            return any(
                key and key not in self.topic
                for key in neighbours(match.passage, match.quantity.lead, match.quantity.end)
            )
        strange = not match.close and len(match.wide) <= 1 and match.wide.isdisjoint(rival.wide)
        strange &= not self._speaks_of(set(split_words(rival.passage.text[slice(*rival.quantity.figure)])))
        return rivals >= _WELL_PLACED and strange and len(match.passage.topic) >= OWN_SUBJECT

    def _is_anothers(self, rival: Mention, match: Mention) -> bool:
        """Whether, in one sentence, the match's clause has its own subject and only the rival's the claim's words."""
        passage, given, statement = match.passage, match.quantity, self.claim.statement
        if rival.passage is not passage or not rival.close or rival.quantity.unit != given.unit:
            return False
        subject, ours = _subject(passage, given), _subject(statement, self.quantity)
        if subject in self.topic or (match.close and ours != _subject(passage, rival.quantity)):
            return False
        compared = _COMPARED[passage.language].search(passage.text, max(0, given.lead - 20), given.lead)
        also_stated = any(backs(rival.quantity, other, loosely=False) for other in statement.quantities)
        return subject is not None and not subject.startswith("#") and not compared and not also_stated

    def _is_better_field(self, rival: Mention, match: Mention) -> bool:
        """Whether the claim names the rival's row or column rather than the match's."""
        ours, theirs = match.passage.cell, rival.passage.cell
        if not ours or not theirs or (match.passage.topic and match.passage.topic <= self.topic):
            return False
        same_column = ours.property == theirs.property
        in_one_table = [p.label for p in ours.record.fields[:8]] == [p.label for p in theirs.record.fields[:8]]
        closer = rival.close > match.close or (rival.close == match.close and rival.wide > match.wide)
        naming = theirs.record.naming - ours.record.naming
        said = self.topic.union(self.numbered)
        names_its_row = bool(naming & said) and not (ours.record.naming - theirs.record.naming) & said
        in_one_list = (
            ours.path == theirs.path != "" and bool(ours.record.naming) and rival.quantity.unit == match.quantity.unit
        )
        if names_its_row and (same_column or in_one_list):
            return True
        if not same_column and (ours.property_keys - theirs.property_keys) & self.near:
            closer = closer and bool((theirs.property_keys - ours.property_keys) & self.near)
        if (same_column or in_one_table) and closer and rival.fit >= NOUN_WEIGHT:
            return True
        # The claim may leave its row or column to the question, or to the rest of the answer.
        if same_column and ours.property_keys & self.near:
            return self._speaks_of(naming) and not self._speaks_of(ours.record.naming - theirs.record.naming, any)
        if (
            ours.record is theirs.record
            and ours.record.naming & self.near
            and match.passage.quantities[0].unit == rival.quantity.unit
        ):
            columns = (read_words(cell.property, self.sources.language) for cell in (theirs, ours))
            named, unnamed = ({word.keys[0] for word in words} for words in columns)
            return (
                self._speaks_of(named - unnamed)
                and not self._speaks_of(unnamed - named, any)
                and len(named) == len(unnamed)
            )
        return False

    def _speaks_of(self, keys: Set[str], enough: Callable[[Iterable[bool]], bool] = all) -> bool:
        answer = self.claim.answer or self.claim.statement
        return bool(keys) and enough(key in answer.keys_said or key in self.question.keys_said for key in keys)

    def _is_second_predicate(self, rival: Mention, match: Mention) -> bool:
        """Whether the rival's clause borrows the subject: "Ames died" for "Ames was born in 1902 and died in 1980"."""
        passage = match.passage
        joined = re.search(r"\b(?:and|but) ", passage.text[match.quantity.end : rival.quantity.start])
        only_ours = rival.close and passage.beside(rival.quantity) <= self.topic and not rival.close & match.close
        return bool(joined and only_ours) and rival.close | match.close >= self.near

    def _both_stand_alone(self, rival: Mention, match: Mention) -> bool:
        """Whether the match's clause names its own subject, rather than going on about the rival's."""
        passage = match.passage
        if any(key.startswith("#") for key in rival.close - match.close):
            return any(key.startswith("#") for key in passage.beside(match.quantity) - self.near)
        return bool(match.close) and passage.clause(match.quantity.start) != passage.clause(rival.quantity.start)

    def _qualified_alike(self, rival: Mention, match: Mention) -> bool:
        """Whether only the rival has the claim's qualifier: "premium plan", where the match has "basic plan"."""

        def pairs(statement: Statement, quantity: Quantity) -> set[tuple[str, str]]:
            words = statement.clause_words(quantity.start)
            return {
                (a.keys[0], b.keys[0]) for a, b in pairwise(words) if a in statement.content and b in statement.content
            }

        own, theirs = pairs(self.claim.statement, self.quantity), pairs(match.passage, match.quantity)
        shared = (own & pairs(rival.passage, rival.quantity)) - theirs
        if any(key.startswith("#") for key in rival.close - match.close):
            return self._both_stand_alone(rival, match)
        return any(a not in match.close and b == d and c not in self.topic for a, b in shared for c, d in theirs)

    def sole_rival(self, rivals: list[Mention]) -> Mention | None:
        """The source's figure for the same thing, where only one can be meant."""
        if self.in_long_run:
            return None
        others = [q for q in self.claim.statement.quantities if q is not self.quantity]
        free = [r for r in rivals if not any(backs(r.quantity, q, loosely=False) for q in others)] or rivals
        if not free:
            return None
        best = free[0]
        if any(other.fit == best.fit and not backs(other.quantity, best.quantity, loosely=False) for other in free[1:]):
            return None
        if not self.near:
            return best
        covered = len(best.wide & self.near) / len(self.near)
        by_noun = best.same_noun and (covered >= _MEANT_WITH_NOUN or len(best.wide) >= OWN_SUBJECT)
        return best if by_noun or (covered >= _MEANT_WITHOUT_NOUN and best.close) else None

    def same_words(self, rival: Mention) -> bool:
        """Whether the source says the same with another figure. Only then is a loose word such as "one" wrong."""
        counted = rival.same_noun or self.quantity.unit is not COUNT
        return counted and len(self.near) > 1 and rival.close >= self.near


def _subject(statement: Statement, quantity: Quantity) -> str | None:
    """The key with which a figure's clause begins, unless the figure begins it."""
    clause = statement.clause(quantity.start)
    return next((key for start, key, own in statement.landmarks if own == clause and start < quantity.lead), None)


def _date_after(statement: Statement, quantity: Quantity) -> list[str]:
    following = (other for other in statement.neighbours(quantity) if 0 < other.start - quantity.end <= len(" for "))
    return next((other.keys for other in following if other.is_period), [])
