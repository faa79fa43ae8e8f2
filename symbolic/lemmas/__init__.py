"""Floor 4: results that are proved once and cited."""
