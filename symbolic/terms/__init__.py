"""Floor 0: expressions as written, binders, statements and the named densities."""
