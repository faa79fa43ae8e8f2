"""The names that a working defines, such as E[x] or L(mu), written out where it uses them."""

from symbolic.checking.deciding import is_opaque
from symbolic.terms.binding import substitute
from symbolic.terms.nodes import Apply, Bind, Index, Sym, Term


class Names:
    def __init__(self) -> None:
        self.values: dict[Term, Term] = {}

    def define(self, label: Term, value: Term) -> None:
        self.values[label] = value

    def written_out(self, term: Term) -> Term:
        """A derivative by mu does reach into the value of a name, so this captures on purpose."""
        if not self.values:
            return term
        if term in self.values:
            return self.values[term]
        for label, value in self.values.items():
            if isinstance(label, Apply | Index) and (found := self._instance(label, value, term)):
                return found
        if isinstance(term, Bind):
            if term.variable in self.values:
                return term
            return Bind(
                term.op, term.variable, self.written_out(term.domain), self.written_out(term.body)
            )
        return term if isinstance(term, Apply) and is_opaque(term) else term.map(self.written_out)

    def _instance(self, label: Apply | Index, value: Term, term: Term) -> Term | None:
        head, *slots = label.children
        if isinstance(label, Apply) and is_opaque(label):
            return None
        if term == head and isinstance(label, Apply):
            return value
        if (
            type(term) is not type(label)
            or term.children[0] != head
            or len(term.children) != len(label.children)
        ):
            return None
        pairs = zip(slots, term.children[1:], strict=True)
        named = {slot.name: self.written_out(x) for slot, x in pairs if isinstance(slot, Sym)}
        return substitute(value, named) if len(named) == len(slots) else None
