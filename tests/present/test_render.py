import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from symbolic.present import Chain, Cite, Line, Page, prose, render
from symbolic.present.breaking import latex_lines
from symbolic.syntax import read
from symbolic.terms.outcomes import BadInput, Status

FORMATS = ["text", "latex", "beamer", "markdown"]
LEMMA = Page("lemma.square", "A square", (), (read("(a+b)^2 = a^2 + 2 a b + b^2"),))
PAGE = Page(
    "demo.difference",
    "A difference",
    givens=(read("a > 0"), read("b > 0")),
    statements=(read("(a+b)^2 - b^2 = a (a + 2 b)"),),
    blocks=(
        prose("Expand, and $b^2$ cancels."),
        Chain(
            read("(a+b)^2 - b^2"),
            (
                Line("=", read("a^2 + 2 a b"), (Cite("lemma.square", "the square"),)),
                Line("=", read("a (a + 2 b)"), ("factorise",)),
            ),
        ),
    ),
    section="Algebra",
)
HOSTILE = (
    r"\input{secret} 100% & #1 _^~ <script>x</script> **b** [a](b) $5 \end{frame} "
    "\x1b[2J Erdős ą ß α ≤ ∞ x² “q” 分布 Ж 🎲 £ € ° § " + "long" * 40
)


def chain_page(*terms, reason=(), status=Status.PROVED):
    lines = tuple(Line("=", read(term), reason, status) for term in terms)
    return Page("p", "A page", blocks=(Chain(read("S"), lines),))


def repeated(pattern, joint, count):
    return joint.join(pattern.format(n) for n in range(1, count + 1))


LONG_SUM = repeated("{0} a^{0} b", " + ", 30)
LONG_PRODUCT = repeated("Gamma(a + {0})", " ", 16)
LONG = [
    LONG_SUM,
    LONG_PRODUCT,
    f"int_0^1 ({LONG_SUM}) da",
    f"sum_(k=1)^K {LONG_PRODUCT}",
    f"c ({repeated('{0}/(a + {0})', ' - ', 20)})^2",
    f"({LONG_SUM}) / ({LONG_PRODUCT})",
    f"e^({LONG_SUM})",
    f"a^({LONG_SUM})",
    f"sqrt({LONG_SUM})",
    f"ln({LONG_PRODUCT})",
    f"binomial({LONG_SUM}, 2)",
    "7" * 150,
]


def test_the_text_page():
    assert render([PAGE]) == (
        "A difference\n"
        "------------\n\n"
        "Let a > 0 and b > 0. Then\n\n"
        "  (a + b)² - b² = a (a + 2 b)\n\n"
        "Derivation. Expand, and b² cancels.\n\n"
        "  (a + b)² - b² = a² + 2 a b    (the square)\n"
        "                = a (a + 2 b)   (factorise)\n"
    )


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("status", "mark"),
    [(Status.TESTED, "tested"), (Status.REFUTED, "wrong"), (Status.UNDECIDED, "undecided")],
)
def test_a_line_that_is_not_proved_is_marked(format, status, mark):
    assert mark in render([chain_page("a", status=status)], format).lower()
    assert mark not in render([chain_page("a")], format).lower()


@pytest.mark.parametrize(
    ("format", "reference"),
    [
        ("text", "the square (1.1)"),
        ("latex", r"the square~(\ref{result:lemma.square})"),
        ("beamer", r"\hyperlink{result:lemma.square}{the square (1.1)}"),
        ("markdown", "the square (1.1)"),
    ],
)
def test_a_citation_refers_to_its_page_only_if_that_is_there(format, reference):
    assert reference in render([LEMMA, PAGE], format)
    alone = render([PAGE], format)
    assert "the square" in alone and reference not in alone


def test_the_contents_of_a_markdown_booklet_lead_to_its_pages():
    booklet = render([LEMMA, PAGE] * 3, "markdown")
    assert re.findall(r"\]\(#(.+)\)", booklet) == re.findall(r'<a id="(.+)">', booklet) != []


@pytest.mark.parametrize("options", ["10pt]{article", "11pt]{article", "12pt]{report"])
def test_a_fragment_with_long_lines_fits_a_plain_document(typeset, options):
    reason = prose("a reason that goes on and on, with $a + b$ in it, " * 4)
    wordy = Page("w", "Words", givens=(read(f"{LONG_SUM} > 0"),))
    fragment = render([PAGE, wordy, chain_page(*LONG, reason=reason), chain_page(*LONG)], "latex")
    typeset(
        rf"\documentclass[{options}}}\usepackage{{amsmath,amssymb}}"
        rf"\begin{{document}}{fragment}\end{{document}}"
    )


def test_a_long_page_is_split_over_frames_that_fit(typeset):
    frames = render([chain_page(*LONG, reason=("algebra",))], "beamer")
    assert frames.count(r"\begin{frame}") > 3
    typeset(rf"\documentclass{{beamer}}\begin{{document}}{frames}\end{{document}}")


@pytest.mark.parametrize("columns", [40, 60, 80])
@pytest.mark.parametrize("term", LONG, ids=range(len(LONG)))
def test_text_wraps_and_loses_nothing(term, columns):
    page = chain_page(term, reason=("a reason of several words " * 3,))
    narrow, wide = (render([page], columns=width) for width in (columns, 10_000))
    assert max(map(len, narrow.splitlines())) <= columns
    assert "".join(narrow.split()) == "".join(wide.split())


def hostile_page():
    page = chain_page("a", reason=(HOSTILE, Cite(HOSTILE, HOSTILE[:40])))
    blocks = ((HOSTILE,), *page.blocks)
    return replace(page, id=HOSTILE, title=HOSTILE[:130], section=HOSTILE[:130], blocks=blocks)


@pytest.mark.parametrize("format", ["latex", "beamer"])
def test_text_stays_text_in_latex(typeset, format):
    document = render([hostile_page(), PAGE], format, standalone=True, title=HOSTILE[:130])
    assert document.isascii() and r"\input" not in document
    typeset(document)


def test_text_stays_text_in_markdown_and_in_a_terminal():
    html = MarkdownIt().render(render([hostile_page()], "markdown"))
    assert set(re.findall(r"<(\w+)", html)) <= {"h3", "p", "span", "br"}
    assert "\x1b" not in render([hostile_page()], title=HOSTILE)


def test_an_unknown_format_is_refused():
    with pytest.raises(BadInput, match="choose text, latex"):
        render([PAGE], "html")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Find $a + b$.", ("Find ", read("a + b"), ".")),
        (r"Find \(a\) and $$b$$", ("Find ", read("a"), " and ", read("b"))),
        ("Pay $5 or $10.", ("Pay $5 or $10.",)),
        (r"Pay \$5 if $x = 1$", ("Pay $5 if ", read("x = 1"))),
        ("Pay $5 if $x = 1$", ("Pay $5 if ", read("x = 1"))),
        ("", ()),
    ],
)
def test_prose_reads_formulas(text, parts):
    assert prose(text) == parts


def test_prose_refuses_half_a_formula():
    with pytest.raises(BadInput):
        prose("Find $a +$.")


def test_a_fraction_breaks_at_every_width():
    fraction = read("(a + b) / (max(a, b)^(N+3) - min(a, b)^(N+3))")
    assert all(latex_lines(fraction, room / 10) for room in range(60, 220))
