"""What an audit found."""

from __future__ import annotations

from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

from symbolic.checking.documents.tokens import Place

UNCHECKED = "unchecked"
STATUSES = ("proved", "tested", "refuted", UNCHECKED)


class Why(StrEnum):
    """Why a relation is unchecked."""

    DEFINITION = "definition"  # or a range, or a distribution: it introduces, and claims nothing
    CONDITION = "condition"  # an equation being solved, or a constraint
    UNKNOWN = "unknown"  # it rests on something that the document does not write out
    MATRIX = "matrix"
    APPROXIMATE = "approximate"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Outcome:
    status: str
    message: str = ""
    why: Why | None = None
    counterexample: dict[str, str] | None = None
    slip: str | None = None
    using: tuple[Place, ...] = ()  # the document's own statements that the verdict rests on
    assuming: tuple[str, ...] = ()  # ranges that the document does not state

    @property
    def holds(self) -> bool:
        return self.status in ("proved", "tested")


def unchecked(why: Why, message: str) -> Outcome:
    return Outcome(UNCHECKED, message, why)


@dataclass(frozen=True, kw_only=True)
class Link(Outcome):
    """One relation sign. Its sides are LaTeX, with the macros expanded."""

    place: Place
    relation: str
    left: str
    right: str

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return fields.pop("place") | fields | {"using": list(map(str, self.using))}

    def lines(self) -> list[str]:
        """The first line is `file:line:column: message`, and the details are indented."""
        cell = f" (cell {self.place.cell})" if self.place.cell else ""
        message = " ".join(filter(None, [self.message, self.slip]))
        headline = f"{self.place}: {self.status}{cell}{': ' * bool(message)}{message}"
        details = {"left": self.left, "right": self.right} if self.status == "refuted" else {}
        details |= {"using": ", ".join(map(str, self.using)), "assuming": ", ".join(self.assuming)}
        return [headline, *(f"    {name + ':':9} {text}" for name, text in details.items() if text)]


@dataclass
class Audit:
    links: list[Link] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # files that were refused or left out
    _faults: dict[Place, str] = field(default_factory=dict, repr=False)  # each with its left side

    def add(self, found: list[Link] | str) -> None:
        """More links, or a problem. A fault gets one alarm, however often its name comes back."""
        if isinstance(found, str):
            self.problems += [found] * (found not in self.problems)
            return
        for link in found:
            if link.status == "refuted":
                if any(self._faults.get(place) == link.left for place in link.using):
                    message = "It contradicts a relation that is refuted."
                    link = replace(link, **vars(unchecked(Why.UNDECIDED, message)))
                self._faults[link.place] = link.left
            self.links.append(link)

    @property
    def refuted(self) -> list[Link]:
        return [link for link in self.links if link.status == "refuted"]

    def summary(self) -> str:
        statuses = Counter(link.status for link in self.links)
        counts = ", ".join(f"{statuses[status]} {status}" for status in STATUSES)
        reasons = Counter(link.why for link in self.links if link.why).most_common()
        detail = f" ({', '.join(f'{count} {why}' for why, count in reasons)})" if reasons else ""
        return f"{len(self.links)} relation{'s' * (len(self.links) != 1)}: {counts}{detail}."
