"""Reading givens. They are read together, since any of them may declare a name or range an index."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.syntax.errors import Unreadable
from symbolic.syntax.reading import NOTHING, Source
from symbolic.syntax.scope import Scope
from symbolic.syntax.settling import CUSTOMARY_INDICES, Settler
from symbolic.syntax.statements import is_statement
from symbolic.syntax.vectors import as_sample
from symbolic.syntax.vocabulary import ENGLISH, RELATIONS
from symbolic.syntax.working import stretches
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    And,
    Bind,
    Const,
    Index,
    Member,
    Range,
    Rel,
    Sym,
    Term,
    Tuple,
)

_Drafts = list[tuple[str, Term]]  # each with its text


def read_givens(
    texts: Iterable[str], scope: Scope = NOTHING, alongside: Iterable[str] = ()
) -> tuple[tuple[Term, ...], Scope]:
    """One statement for each text, and the scope that they and the texts `alongside` make."""
    texts, alongside = list(texts), list(alongside)
    sources = [Source(text, scope) for text in texts]
    scope = _with_functions(scope, sources)
    givens = _drafts(sources, scope)
    others = _other_drafts(alongside, scope)
    declared = _with_names(scope, sources, givens + others)
    if len(givens) < len(texts) or declared.symbols - scope.symbols:
        scope = declared
        in_play = replace(scope, symbols=scope.symbols | _letters(givens + others))
        givens = [(text, _statement(Source(text, in_play))) for text in texts]
    if alongside:
        others = _other_drafts(alongside, replace(scope, symbols=scope.symbols | _letters(givens)))

    learnt, terms = scope, None
    for _ in range(3):  # a range found in one pass makes vectors in the next
        settled = [_settled(drafts, scope, learnt, False) for drafts in (givens, others)]
        if settled == terms:
            break
        terms, learnt = settled, _learnt(scope, *settled)
        if not any("Index(" in draft.key for _, draft in givens + others):
            break
    statements = _settled(givens, scope, learnt, True)
    statements = [_for_each_index(statement, learnt) for statement in statements]
    known = scope.including(*statements).including(*_settled(others, scope, learnt, False))
    return tuple(statements), replace(known, vectors={**known.vectors, **learnt.vectors})


def _statement(source: Source) -> Term:
    draft = source.draft(source.tokens)
    if not is_statement(draft):
        raise Unreadable("A given must be a statement, such as a > 0.", source.text, 0)
    return draft


def _drafts(sources: list[Source], scope: Scope) -> _Drafts:
    drafts = []
    for source in sources:
        source.scope = scope
        with suppress(Unreadable):
            drafts.append((source.text, _statement(source)))
    return drafts


def _other_drafts(texts: list[str], scope: Scope) -> _Drafts:
    """Whatever can be read of the texts, without their labels."""
    drafts = []
    for text in texts:
        source = Source(text, scope)
        for stretch in stretches(source):
            members = stretch.members
            label = source.label(members[0]) if stretch.signs else None
            for tokens in members[label is not None and "Apply(" in label.key :]:
                with suppress(Unreadable):
                    drafts.append((text, source.draft(tokens)))
    return drafts


def _letters(drafts: _Drafts) -> frozenset[str]:
    return frozenset(name for name in Scope().including(*(d for _, d in drafts)).symbols if len(name) == 1) - _subscripted(drafts)


def _subscripted(drafts: _Drafts) -> set[str]:
    indexed = (term for _, draft in drafts for term in draft.walk() if isinstance(term, Index))
    return {name for term in indexed for name in term.free}


def _with_functions(scope: Scope, sources: list[Source]) -> Scope:
    """A given that starts as `f(x) = ` or `h(x) >= ` declares a function."""
    names = set()
    for source in sources:
        kinds = [token.kind for token in source.tokens]
        first = 2 if kinds[:1] == ["number"] else 0
        if kinds[first : first + 2] != ["name", "("] or ")" not in kinds:
            continue
        close = kinds.index(")")
        is_plain = set(kinds[first + 2 : close]) <= {"name", ",", "_", "number"}
        if is_plain and not RELATIONS.isdisjoint(kinds[close + 1 : close + 2]):
            names.add(source.tokens[first].text)
    names -= {"Gamma", "gamma", "B", "beta", "psi", "zeta", "E", *scope.symbols}
    return replace(scope, functions=frozenset(scope.functions) | names) if names else scope


def _with_names(scope: Scope, sources: list[Source], drafts: _Drafts) -> Scope:
    """`0 < pi < 1` makes pi a symbol, and `rate > 0` makes a name of a word."""
    names = set()
    for _, draft in drafts:
        for part in draft.parts if isinstance(draft, And) else (draft,):
            if isinstance(part, Rel | Member) and (not part.free or getattr(part, "op", "") == "="):
                sides = part.children[: 1 if part.free else 2]
                names |= {side.name for side in sides if side in (Const("e"), Const("pi"))}  # type: ignore[attr-defined]
    for source in sources:
        kinds = ["<", *(token.kind for token in source.tokens), "<"]
        for token, before, after in zip(source.tokens, kinds, kinds[2:], strict=False):
            stands_alone = {before, after} <= {*RELATIONS, "in", ","} and len(kinds) > 3
            if token.kind == "word" and stands_alone and token.text not in ENGLISH:
                if not _letters(drafts).issuperset(token.text):
                    names.add(token.text)
    return replace(scope, symbols=frozenset(scope.symbols) | names)


def _settled(drafts: _Drafts, scope: Scope, learnt: Scope, final: bool) -> list[Term]:
    terms = []
    for text, draft in drafts:
        settler = Settler(text, scope, learnt, labels=False, final=final)
        settler.indices = _indices(learnt)
        try:
            terms.append(settler.visit(draft, {}))
        except Unreadable:
            if final:
                raise
    return terms


def _learnt(scope: Scope, givens: list[Term], others: list[Term]) -> Scope:
    """Ranges come first from the givens. Failing all else, n runs to N and k to K."""
    learnt = scope.including(*givens).including(*others)
    counted = {
        letter: Range(ONE, Sym(letter.upper()))
        for letter in "nk"
        if letter not in learnt.ranges
        and (letter not in learnt.symbols or letter in _subscripts(givens))
        and (letter.upper() in learnt.ranges or letter.upper() in learnt.symbols and "'sim'" in Tuple(tuple(givens)).key)
    }
    if counted:
        learnt = replace(learnt, ranges={**learnt.ranges, **counted})
    return learnt.including(*givens) if learnt.vectors else learnt


def _subscripts(terms: list[Term]) -> set[str]:
    indexed = (t for term in terms for t in term.walk() if isinstance(t, Index))
    return {i.name for term in indexed for i in term.indices if isinstance(i, Sym)}


def _indices(scope: Scope) -> frozenset[str]:
    """The letters that something ranges, other than those that end a range."""
    ranged = {name: span for name, span in scope.ranges.items() if isinstance(span, Range)}
    ends = {name for span in ranged.values() for name in span.free}
    finite = {name for name, span in ranged.items() if span.high != INFINITY}
    return (scope.indices | finite | ranged.keys() - scope.symbols) - ends


def _for_each_index(statement: Term, scope: Scope) -> Term:
    """The statement for every value of each index that it leaves free."""
    if "Index(" not in statement.key:
        return statement
    spans = dict(_free_indices(statement, scope))
    if isinstance(statement, And) and any(spans.keys() - part.free for part in statement.parts):
        return And(tuple(_for_each_index(part, scope) for part in statement.parts))
    for name, span in reversed(spans.items()):
        statement = as_sample(Bind("all", Sym(name), span, statement))
    return statement


def _free_indices(statement: Term, scope: Scope) -> Iterator[tuple[str, Term]]:
    ranged = _indices(scope)
    letters: dict[tuple[str, int], set[str]] = {}
    spans: dict[str, Term] = {}
    for term in statement.walk():
        if not (isinstance(term, Index) and isinstance(term.base, Sym)):
            continue
        shape = scope.vectors.get(term.base.name, ())
        for place, index in enumerate(term.indices):
            if not isinstance(index, Sym) or index.name not in statement.free:
                continue
            name = index.name
            span = (shape[place] if place < len(shape) else None) or scope.ranges.get(name)
            runs = name in ranged or name in CUSTOMARY_INDICES and name not in scope.ranges
            if span is not None and runs and name not in span.free:
                spans.setdefault(name, span)
                letters.setdefault((term.base.name, place), set()).add(name)
    # Two indices on one vector, as in mu_i < mu_j, speak of two particular components.
    paired = {name for names in letters.values() if len(names) > 1 for name in names}
    return ((name, span) for name, span in spans.items() if name not in paired)
