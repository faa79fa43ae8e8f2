import pytest

from derivations import catalogue
from symbolic.present import Cite, render
from symbolic.proof import with_lemmas


@pytest.fixture(scope="module")
def pages():
    return [derivation.page for derivation in with_lemmas(map(catalogue.get, catalogue.IDS))]


@pytest.mark.parametrize("format", ["latex", "beamer"])
def test_the_booklet_compiles(typeset, pages, format):
    typeset(render(pages, format, standalone=True, title="Everything"))


@pytest.mark.parametrize(
    ("format", "preamble"),
    [
        ("latex", r"\documentclass[11pt]{article}\usepackage{amsmath,amssymb}"),
        ("beamer", r"\documentclass{beamer}\usetheme{Madrid}"),
    ],
)
def test_every_page_drops_into_a_lecturers_document(typeset, pages, format, preamble):
    fragments = "\n".join(render([page], format) for page in pages)
    typeset(rf"{preamble}\begin{{document}}{fragments}\end{{document}}")


def test_a_page_comes_before_those_that_cite_it(pages):
    places = {page.id: place for place, page in enumerate(pages)}
    cited = [
        (c.id, page.id) for page in pages for c in page.words() if isinstance(c, Cite) and c.id
    ]
    assert cited
    assert [(lemma, use) for lemma, use in cited if places[lemma] >= places[use]] == []


def test_the_text_fits_a_terminal(pages):
    assert max(map(len, render(pages, columns=80).splitlines())) <= 80
