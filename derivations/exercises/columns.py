"""Which column of an export holds the answers to which exercise."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import combinations

from derivations.exercises.tables import Table
from symbolic.terms.outcomes import BadInput

Questions = Mapping[str, str]  # the text of each exercise, by id and in the sheet's order

PART = "question, among other text"

_RESPONSE = re.compile(
    r"response|answer|reponse|antwort|respuesta|resposta|risposta|antwoord|svar|vastaus"
    r"|odpowiedz|odpoved|ответ|відповідь|απαντηση|yanıt|cevap|解答|回答|作答|答案|응답"
)
_NUMBERED = re.compile(r"([^\W\d_]+(?:[ '’_-][^\W\d_]+)*)[ ._#-]*(\d{1,4})")
_CANVAS_QUESTION = re.compile(r"\d+:\s")
_TAG = re.compile(r"</?(?:p|br|div|span|b|i|u|em|strong|su[bp]|img|script)\b[^<>]*>")
_SENTENCE_END = re.compile(r"(?<=[.?!:])\s+|\s*\n\s*")
MOST_SENTENCES = 12
_DECORATION = re.compile(
    r"^(?:(?:q|question|exercise) ?)?\d+[a-z]?[.:)] +"
    r"|[(\[]\d[\d.,]* ?(?:points?|pts?|marks?)[)\]]$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Match:
    column: int
    header: str
    how: str  # by id, question, response number or --column
    question_column: int | None = None  # says in each row which question the response is to


@lru_cache(maxsize=4096)
def letters(text: str) -> str:
    """The text without its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _spaceless(text: str) -> str:
    return re.sub(r"\s|\$|\\[()]", "", unicodedata.normalize("NFKC", text))


def _wording(text: str) -> str:
    """As `letters`, but with the signs that tell one formula from another."""
    named = re.sub("[α-ω]", lambda m: unicodedata.name(m[0]).split()[-1], _spaceless(text))
    return re.sub(r"[^\w+^/<>=-]|_", "", named.casefold()).replace("lamda", "lambda")


# From strict to lenient. The first that finds anything decides.
_SPELLINGS: tuple[Callable[[str], str], ...] = (_spaceless, _wording)


class Titles:
    """Finds the exercises that a header or a question's text names."""

    def __init__(self, questions: Questions) -> None:
        self._ids: defaultdict[tuple[object, str], list[str]] = defaultdict(list)
        for id, question in questions.items():
            self._ids["id", id.casefold()].append(id)
            self._ids[letters, letters(id)].append(id)
            for spelling in _SPELLINGS:
                self._ids[spelling, spelling(question)].append(id)
        self._known: dict[str, tuple[list[str], str]] = {}

    def named(self, text: str) -> tuple[list[str], str]:
        """Their ids, and whether by `id` or by `question`."""
        if text not in self._known:
            self._known[text] = self._look_up(text)
        return self._known[text]

    def _look_up(self, text: str) -> tuple[list[str], str]:
        text = re.sub(r"[^\S\n]", " ", html.unescape(_TAG.sub(" ", text))).strip()
        once = _DECORATION.sub("", text).strip()
        for title in (text, once, _DECORATION.sub("", once).strip()):
            keys = [
                (("id", title.casefold()), "id"),
                *(((spelling, spelling(title)), "question") for spelling in _SPELLINGS),
                ((letters, letters(title)), "id"),
                (("id", re.split(r"[:)] ", title.lstrip("("))[0].casefold()), "id"),
            ]
            for key, how in keys:
                if key[1] and key in self._ids and not _is_canvas_id(title, key[1]):
                    return self._ids[key], how
        # The quiz may add a sentence before or after, such as "Use * to multiply."
        sentences = _SENTENCE_END.split(once)[:MOST_SENTENCES]
        runs = (" ".join(sentences[i:j]) for i, j in combinations(range(len(sentences) + 1), 2))
        for run in sorted(runs, key=len, reverse=True):
            if ids := self._ids.get((_wording, _wording(run))):
                return ids, PART
        return [], ""


def _is_canvas_id(title: str, word: str) -> bool:
    return word.isdigit() and word != title


def is_numbered(header: str) -> bool:
    return bool(_NUMBERED.fullmatch(header))


def column_named(table: Table, name: str, option: str) -> int:
    """The column with this header, or with this number, counted from 1."""
    found = [n for n, header in enumerate(table.header) if _wording(header) == _wording(name)]
    if len(found) == 1:
        return found[0]
    if name.isdecimal() and 1 <= int(name) <= len(table.header):
        return int(name) - 1
    count = "several columns" if found else "no column"
    raise BadInput(f"{option}: {table.path} has {count} headed {name!r}.\n{_listing(table)}")


def _listing(table: Table) -> str:
    lines = (f"  {n:>3}  {header[:80]}" for n, header in enumerate(table.header[:120], 1))
    return "\n".join(["Its columns are:", *lines])


def match_columns(
    table: Table, questions: Questions, chosen: Mapping[str, str], skipped: frozenset[str]
) -> dict[str, Match]:
    """A column for every exercise that is not skipped. Nothing ambiguous is guessed."""
    fixed = {id: column_named(table, name, "--column") for id, name in chosen.items()}
    found = _by_title(table, Titles(questions))
    marked = [id for id in questions if id not in skipped]
    found = _by_number(table, questions, marked, named=bool(found)) | found
    matches, faults = {}, []
    for id in marked:
        free = [match for match in found.get(id, []) if match.column not in fixed.values()]
        if id in fixed:
            matches[id] = Match(fixed[id], table.header[fixed[id]], "--column")
        elif len(free) == 1:
            matches[id] = free[0]
        elif free:
            numbers = " and ".join(str(match.column + 1) for match in free)
            faults.append(f"{id}: columns {numbers} match it equally well.")
        else:
            near = get_close_matches(questions[id], table.header, n=1, cutoff=0.6)
            hint = f" Is it column {table.header.index(near[0]) + 1}?" if near else ""
            faults.append(f"{id}: no column has its id or its question.{hint}")
    owners: dict[int, str] = {}
    for id, match in matches.items():
        if match.question_column is None and owners.setdefault(match.column, id) != id:
            faults.append(f"{id}: column {match.column + 1} also matches {owners[match.column]}.")
    if faults:
        advice = (
            "Set a column with --column ID=NUMBER or --column ID=HEADER, "
            "or leave an exercise out with --skip ID."
        )
        heading = f"The columns of {table.path} cannot be matched to the exercises."
        raise BadInput("\n".join([heading, *(f"  {f}" for f in faults), _listing(table), advice]))
    return matches


def _by_title(table: Table, titles: Titles) -> dict[str, list[Match]]:
    found, headers = defaultdict(list), set(table.header)
    for column, header in enumerate(table.header):
        # Canvas heads the column after each question with its points, which may look like an id.
        after_question = _CANVAS_QUESTION.match(table.header[column - 1])
        if after_question and re.fullmatch(r"[\d.,]+", header):
            continue
        # The forms add "Q [Score]" or "Points - Q" to a question Q.
        if {header.rpartition(" [")[0].strip(), header.partition(" - ")[2]} - {""} & headers:
            continue
        ids, how = titles.named(header)
        for id in ids:
            found[id].append(Match(column, header, how))
    return {id: [m for m in all_ if m.how != PART] or all_ for id, all_ in found.items()}


def _by_number(
    table: Table, questions: Questions, marked: list[str], named: bool
) -> dict[str, list[Match]]:
    """Response n answers the question printed beside it or, if there is none, exercise n."""
    responses, texts = numbered_columns(table)
    titles, found = Titles(questions), dict[str, list[Match]]()
    for number, column in responses.items():
        for text in dict.fromkeys(table.column(texts[number])) if number in texts else ():
            if len(ids := titles.named(text)[0]) == 1:
                match = Match(column, table.header[column], "question", texts[number])
                found.setdefault(ids[0], [match])
    asked = marked if len(responses) == len(marked) else list(questions)
    if named or sorted(responses) != list(range(1, len(asked) + 1)):
        return found
    in_order = dict(zip(asked, sorted(responses), strict=True))
    shuffled = any(len(set(table.column(column)) - {"", "-"}) > 1 for column in texts.values())
    if found and (
        shuffled
        or any(m.column != responses.get(in_order.get(id, 0)) for id, (m,) in found.items())
    ):
        return found
    for id, number in in_order.items():
        column = responses[number]
        found.setdefault(id, [Match(column, table.header[column], "response number")])
    return found


def numbered_columns(table: Table) -> tuple[dict[int, int], dict[int, int]]:
    """The columns of the responses and of their questions' texts, by number."""
    families: dict[str, dict[int, int]] = defaultdict(dict)
    for column, header in enumerate(table.header):
        if numbered := _NUMBERED.fullmatch(header):
            family = families[letters(numbered[1])]
            if family.setdefault(int(numbered[2]), column) != column:
                return {}, {}
    words = list(families)
    known = [word for word in words if _RESPONSE.fullmatch(word)]
    # In any language, Moodle puts the response after the question and before the right answer.
    # Those two are the same for every student, unless the questions are shuffled.
    varied = [w for w in words if any(len(set(table.column(n))) > 1 for n in families[w].values())]
    fitting = known or {1: words, 2: varied, 3: words[1:2]}.get(len(words), [])
    if not fitting or (fitting[1:] and not known):
        return {}, {}
    responses = families[fitting[0]]
    before = {number: column - 1 for number, column in responses.items()}
    has_texts = before in families.values()
    return responses, before if has_texts else {}
