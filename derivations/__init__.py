"""The course: one module of results for each family of distributions."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """`get` and the families load on first use, so that a command pays only for what it shows."""
    catalogue = import_module("derivations.catalogue")

    if name == "get":
        return catalogue.get
    if name in catalogue.FAMILIES:
        return import_module(f"derivations.{name}")
    raise AttributeError(f"module 'derivations' has no attribute {name!r}")
