import pytest

from symbolic.present.escape import latex_text, markdown_math, markdown_text, printable


@pytest.mark.parametrize("char", ["\x1b", "\x07", "\x9b", "\u202e", "\x00", "\udc80"])
def test_a_terminal_obeys_nothing(char):
    assert printable(f"a{char}[2Jb") == "a\ufffd[2Jb"


def test_text_is_one_line():
    assert printable("a\r\nb\tc") == "a  b c"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50% & #1", r"50\% \& \#1"),
        (r"\input{x}", r"\ensuremath{\backslash}input\ensuremath{\{}x\ensuremath{\}}"),
        ("Erdős–Rényi", r"Erd\H{o}s--R\'{e}nyi"),
        ("Re\u0301nyi", r"R\'{e}nyi"),
        ("μ ≤ 1", r"\ensuremath{\mu} \ensuremath{\leq} 1"),
        ("µ", r"\ensuremath{\mu}"),
        ('a "fair" coin', "a ``fair'' coin"),
        ("分", "[U+5206]"),
        ("≰", "[U+2270]"),
    ],
)
def test_latex_text(text, expected):
    assert latex_text(text) == expected


def test_markdown_text_holds_no_markup():
    assert markdown_text("<b>*a*</b> [x](y)") == r"&lt;b&gt;\*a\*&lt;/b&gt; \[x\](y)"


def test_markdown_mathematics_survives_a_markdown_parser():
    from markdown_it import MarkdownIt

    safe = markdown_math(r"\mathbb{E}_x \{a\} \, \sum_{k} x^* < y^* \; a|b")
    assert MarkdownIt().renderInline(safe) == safe
