"""Plain names and their parts: `xbar'_0^(1)` has a stem, an accent, a prime and two scripts."""

import re
from functools import lru_cache
from typing import NamedTuple


def words(text: str) -> list[str]:
    return text.split()


def pairs(text: str) -> dict[str, str]:
    """A table written as key, value, key, value."""
    return dict(zip(words(text)[::2], words(text)[1::2], strict=True))


GREEK = pairs("""
    alpha α   beta β   gamma γ   delta δ   epsilon ε   zeta ζ   eta η   theta θ   iota ι   kappa κ
    lambda λ   mu μ   nu ν   xi ξ   pi π   rho ρ   sigma σ   tau τ   upsilon υ   phi φ   chi χ
    psi ψ   omega ω   Gamma Γ   Delta Δ   Theta Θ   Lambda Λ   Xi Ξ   Pi Π   Sigma Σ   Upsilon Υ
    Phi Φ   Psi Ψ   Omega Ω   ell ℓ
""")
ACCENTS = ("bar", "hat", "tilde", "star", "cal")
STEM = "|".join(sorted(GREEK, key=len, reverse=True)) + "|[A-Za-z]"
ACCENT = "|".join(ACCENTS)

SUPERSCRIPTS = dict(
    zip(
        "0123456789+-=()abcdeijklmnprstxyKMNαβ",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉⁱʲᵏˡᵐⁿᵖʳˢᵗˣʸᴷᴹᴺᵅᵝ",
        strict=True,
    )
)
SUBSCRIPTS = dict(zip("0123456789+-=()aeijklmnprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₗₘₙₚᵣₛₜₓ", strict=True))

_NAME = re.compile(
    rf"(?:({STEM})((?:{ACCENT})*)|([^_'^]+))('*)(?:_([^^]+))?(?:\^\((\w+)\))?", re.DOTALL
)


class Name(NamedTuple):
    stem: str
    accents: tuple[str, ...] = ()
    primes: str = ""
    subscript: str = ""
    superscript: str = ""

    def __str__(self) -> str:
        below = f"_{self.subscript}" if self.subscript else ""
        above = f"^({self.superscript})" if self.superscript else ""
        return f"{self.stem}{''.join(self.accents)}{self.primes}{below}{above}"


@lru_cache(maxsize=4096)
def parts(name: str) -> Name:
    if not (found := _NAME.fullmatch(name)):
        return Name(name)
    letter, accents, word, primes, below, above = found.groups("")
    return Name(letter or word, tuple(re.findall(ACCENT, accents)), primes, below, above)


def subscripted(name: str, subscript: str) -> str:
    known = parts(name)
    return str(known._replace(subscript=",".join(filter(None, [subscript, known.subscript]))))


def is_letter(stem: str) -> bool:
    return len(stem) == 1 or stem in GREEK
