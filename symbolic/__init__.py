"""The engine: read mathematics, prove it, check it and typeset it."""

from importlib import import_module
from typing import Any

# Each name loads on first use, so that a command pays only for the floors that it needs.
_HOMES = {
    "BadInput": "terms.outcomes",
    "Status": "terms.outcomes",
    "Derivation": "proof",
    "given": "proof",
    "result": "proof",
    "CannotDerive": "tactics",
    "Model": "tactics",
    "check": "checking",
    "check_working": "checking",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symbolic' has no attribute {name!r}")
    return getattr(import_module(f"symbolic.{_HOMES[name]}"), name)
