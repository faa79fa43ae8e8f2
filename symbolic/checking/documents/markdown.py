"""Markdown and notebooks, as the tokens of the LaTeX document that would say the same."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from json.decoder import scanstring  # type: ignore[attr-defined]
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import cast

from symbolic.checking.documents.passages import DISPLAYS
from symbolic.checking.documents.tokens import PARAGRAPH, SPACE, Source, Token, tokenise
from symbolic.terms.outcomes import BadInput

_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n)[^{}])"
_SPAN = re.compile(
    rf"""(?P<comment><!--(?:(?!<!--).)*?-->)
    | (?P<code>(?<!`)(?P<ticks>`+)(?!`){_IN_PARAGRAPH.format("$")}{{0,2000}}?(?P=ticks)
        | `[^`\n]+` | \]\([^()\s]*\) | \\\$)
    | \$\$(?P<display>.*?)\$\$
    | \\\\?\[(?P<bracketed>(?:(?!\n[ \t]*\n|(?<!\\)\\\[).){{1,5000}}?)\\\\?\]
    | (?P<environment>\\begin\{{(?P<name>(?:{"|".join(DISPLAYS)})\*?)\}}
        (?:(?!\\begin\{{(?P=name)\}}).)*?\\end\{{(?P=name)\}})
    | \$`?(?P<inline>{_IN_PARAGRAPH.format("$")}+?)`?\$(?!\d)
    | \\\\?\((?P<round>[^\n]{{1,500}}?)\\\\?\)
    | (?P<heading>^[ ]{{0,3}}\#{{1,6}}[ ] | ^\d{{1,3}}[.)][ ]
        | ^(?:\*\*)?(?:Problem|Exercise|Question)[ ]\d)
    | (?P<paragraph>\n[ \t]*\n)
    | (?P<word>[^\W\d_]+|[.,:;])""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=\w[\w -]*:).*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)


def markdown_tokens(source: Source) -> Iterator[Token]:
    source = Source(source.name, _masked(source.text), source.notebook, source.offsets, source.cell)
    for found in _SPAN.finditer(source.text):
        kind = found.lastgroup or ""
        at = Token(found[0], source, found.start())
        if kind == "comment":
            yield at.saying("%" + " ".join(found[0][4:-3].split()))
        elif kind == "word":
            yield from (at, at.saying(SPACE))
        elif kind in ("heading", "paragraph"):
            yield at.saying(r"\section" if kind == "heading" else PARAGRAPH)
        elif kind != "code":
            opening, closing = (r"\(", r"\)") if kind in ("inline", "round") else (r"\[", r"\]")
            yield at.saying(opening)
            for token in tokenise(source, *found.span(kind)):
                # Markdown's own escapes, which are gone by the time that the formula is set.
                unescaped = {r"\_": "_", r"\*": "*", PARAGRAPH: SPACE}.get(token.text)
                yield token.saying(unescaped) if unescaped else token
            yield from (at.saying(closing), at.saying(SPACE))


def _masked(text: str) -> str:
    """The text with spaces for its front matter, its code and the marks of its quotations."""
    from markdown_it import MarkdownIt

    if front := _FRONT_MATTER.match(text):
        text = re.sub(".", SPACE, front[0]) + text[front.end() :]
    lines = text.split("\n")
    parser = MarkdownIt("commonmark").disable(["inline", "html_block"])
    in_display, counted = False, 0
    for block in parser.parse(text):
        first, last = block.map or (0, 0)
        if block.type == "blockquote_open":
            for row in range(first, last):
                lines[row] = re.sub(r"^(\s*)>", r"\1 ", lines[row])
        elif block.type == "fence" and block.info.strip() in ("math", "{math}"):
            for row in (first, last - 1):
                lines[row] = re.sub(r"[`~]{3}.*", lambda m: "$$".ljust(len(m[0])), lines[row])
        elif block.type in ("fence", "code_block"):
            # An indented row of a display looks like code to a parser that knows no mathematics.
            in_display ^= sum(line.count("$$") for line in lines[counted:first]) % 2 == 1
            counted = first
            if block.type == "fence" or not in_display:
                lines[first:last] = [SPACE * len(line) for line in lines[first:last]]
    return "\n".join(lines)


class _Located(str):
    """A string of a JSON file, with the offsets between which it is spelled."""

    span: tuple[int, int]


def _located(text: str, start: int, strict: bool) -> tuple[str, int]:
    value, end = scanstring(text, start, strict)
    located = _Located(value)
    located.span = (start, end - 1)
    return located, end


_JSON_CHARACTER = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.IGNORECASE)


def notebook_tokens(notebook: Source) -> Iterator[Token]:
    """The Markdown cells. nbformat would not say where in the file they stand."""
    decoder = json.JSONDecoder()
    vars(decoder)["parse_string"] = _located
    vars(decoder)["scan_once"] = py_make_scanner(decoder)
    try:
        cells = [
            (number, [cell["source"]] if isinstance(cell["source"], str) else cell["source"])
            for number, cell in enumerate(decoder.decode(notebook.text)["cells"], 1)
            if cell["cell_type"] == "markdown"
        ]
        spans = [[cast(_Located, part).span for part in parts] for _, parts in cells]
    except json.JSONDecodeError as error:
        place = f"{notebook.name}:{error.lineno}:{error.colno}"
        raise BadInput(f"{place}: not a notebook, since its JSON is broken: {error.msg}.") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise BadInput(f"{notebook.name}: not a notebook of format 4, with `cells`.") from None
    for (number, parts), cell_spans in zip(cells, spans, strict=True):
        characters = (_JSON_CHARACTER.finditer(notebook.text, *span) for span in cell_spans)
        offsets = [found.start() for part in characters for found in part]
        text = "".join(parts).replace("\r", SPACE)
        yield from markdown_tokens(Source(notebook.name, text, notebook, offsets, number))
        yield Token(PARAGRAPH, notebook, 0)
