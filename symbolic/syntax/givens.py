"""Reading givens: together, since any of them may declare a name or range an index."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.syntax.declarations import in_symbols, with_functions, with_names
from symbolic.syntax.drafts import OpenRange, is_tag
from symbolic.syntax.errors import Unreadable
from symbolic.syntax.reading import NOTHING, Source
from symbolic.syntax.scope import Scope
from symbolic.syntax.settling import CUSTOMARY_INDICES, Settler
from symbolic.syntax.statements import is_statement
from symbolic.syntax.vectors import as_sample
from symbolic.syntax.working import stretches
from symbolic.terms.nodes import (
    INFINITY,
    ONE,
    And,
    Apply,
    Bind,
    Index,
    Member,
    Num,
    Range,
    Rel,
    Sym,
    Term,
)

_Drafts = list[tuple[str, Term]]  # each with its text


def read_givens(
    texts: Iterable[str], scope: Scope = NOTHING, alongside: Iterable[str] = ()
) -> tuple[tuple[Term, ...], Scope]:
    """One statement for each text, and the scope that they and the texts `alongside` make."""
    scope, givens, others = _read_together([*map(in_symbols, texts)], [*alongside], scope)
    subscripts = _subscripts(draft for _, draft in givens + others)
    givens = [(text, _as_index_range(draft, subscripts)) for text, draft in givens]
    scope = _with_count(scope, [draft for _, draft in givens + others])
    learnt, terms = scope, None
    for _ in range(3 if subscripts else 1):  # a range found in one pass makes vectors in the next
        settled = [_settled(drafts, scope, learnt, False) for drafts in (givens, others)]
        if settled == terms:
            break
        terms, learnt = settled, _learnt(scope, settled[0], settled[1], subscripts)
    statements = [_for_each_index(term, learnt) for term in _settled(givens, scope, learnt, True)]
    known = scope.including(*statements).including(*_settled(others, scope, learnt, False))
    return tuple(statements), replace(known, vectors={**known.vectors, **learnt.vectors})


def _with_count(scope: Scope, drafts: list[Term]) -> Scope:
    """Where no sum or statement has any limits, a bare sum over i runs to n, or to N."""
    binders = [part for draft in drafts for part in draft.walk() if isinstance(part, Bind)]
    is_bare = all(isinstance(part.domain, OpenRange) for part in binders)
    known = scope.including(*drafts)
    if not is_bare or Sym("i") not in (part.variable for part in binders) or "i" in known.ranges:
        return scope
    if any(any(shape) for shape in known.vectors.values()):
        return scope
    size = Sym("N" if "N" in known.symbols and "n" not in known.symbols else "n")
    return replace(scope, ranges={**scope.ranges, "i": Range(ONE, size)})


def _read_together(
    texts: list[str], alongside: list[str], scope: Scope
) -> tuple[Scope, _Drafts, _Drafts]:
    """The scope with the names that the givens declare, and the drafts of both kinds of text."""
    sources = [Source(text, scope) for text in texts]
    scope = with_functions(scope, sources)
    givens = _drafts(sources, scope)
    declared = with_names(scope, sources, [draft for _, draft in givens])
    in_play = replace(declared, symbols=declared.symbols | _letters(givens))
    others = _other_drafts(alongside, in_play)
    if len(givens) < len(texts) or declared.symbols != scope.symbols:
        in_play = replace(in_play, symbols=in_play.symbols | _letters(others))
        givens = [(text, _statement(Source(text, in_play))) for text in texts]
    return declared, givens, others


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
    return frozenset(name for _, draft in drafts for name in draft.free - _functions(draft))


def _functions(draft: Term) -> set[str]:
    terms = draft.walk() if "Apply(" in draft.key else ()
    return {name for term in terms if isinstance(term, Apply) for name in term.function.free}


def _subscripts(drafts: Iterable[Term]) -> set[str]:
    terms = (term for draft in drafts if "Index(" in draft.key for term in draft.walk())
    indices = (index for term in terms if isinstance(term, Index) for index in term.indices)
    names = {name for index in indices for name in index.free or "1"}
    return {letter for name in names for letter in (name[1:] if is_tag(name) else [name])}


def _as_index_range(draft: Term, subscripts: set[str]) -> Term:
    """`1 <= k <= K` speaks of whole numbers if k is used as an index."""
    match draft:
        case And((Rel("<=", Num() as low, Sym(name) as index), Rel("<=", same, high))):
            if same == index and name in subscripts & CUSTOMARY_INDICES:
                return Member(index, Range(low, high))
    return draft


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


def _learnt(scope: Scope, givens: list[Term], others: list[Term], subscripts: set[str]) -> Scope:
    """Ranges come first from the givens. Failing all else, n runs to a whole N, and k to K."""
    learnt = scope.including(*givens).including(*others)
    is_drawn = any(isinstance(given, Rel) and given.op == "sim" for given in givens)
    counts = learnt.symbols if is_drawn else learnt.ranges.keys()
    counted = {
        letter: Range(ONE, Sym(letter.upper()))
        for letter in subscripts & {"n", "k"}
        if letter not in learnt.ranges and letter.upper() in counts
    }
    learnt = replace(learnt, ranges={**learnt.ranges, **counted})
    is_open = any(None in shape for shape in learnt.vectors.values())
    return learnt.including(*givens) if is_open else learnt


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
