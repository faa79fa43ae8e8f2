"""The text of a file as people save it."""

import math

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(data: bytes) -> str | None:
    """None if it is not text."""
    from charset_normalizer import from_bytes

    # Formulas look like noise to the detector, so it only says which encodings fit.
    fits = from_bytes(data, threshold=math.inf, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: fit.encoding == "cp1252", default=None)
    return None if best is None else str(best)
