"""The toolkit's own pages raise no alarm, and a changed sign or exponent in them is found."""

import re

import pytest

import derivations
from symbolic.checking.documents import audit

PAGES = ["bernoulli.variance", "binomial.mean", "beta.mean", "beta.mode"]
SLIP = re.compile(r"(?<=\\mu) ?\^2|(?<=\(1 )-|(?<=\{a )\+")


def written(tmp_path, text, format):
    path = tmp_path / ("page.tex" if format == "latex" else "page.md")
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("format", ["latex", "markdown"])
@pytest.mark.parametrize("page", PAGES)
def test_a_page_raises_no_alarm(tmp_path, page, format):
    found = audit(written(tmp_path, getattr(derivations.get(page), format)(), format))
    assert found.refuted == []
    assert sum(link.holds for link in found.links) > len(found.links) / 2


@pytest.mark.parametrize("format", ["latex", "markdown"])
def test_a_slip_is_found_on_its_line(tmp_path, format):
    lines = getattr(derivations.get("bernoulli.variance"), format)().splitlines()
    changeable = [n for n, line in enumerate(lines) if "=" in line and SLIP.search(line)]
    assert len(changeable) >= 4
    for n in changeable:
        changed = SLIP.sub(lambda m: {"-": "+", "+": "-"}.get(m[0], "^3"), lines[n], count=1)
        text = "\n".join([*lines[:n], changed, *lines[n + 1 :]])
        alarms = {link.place.line for link in audit(written(tmp_path, text, format)).refuted}
        assert n + 1 in alarms, changed
        assert alarms <= {n + 1, n + 2}
