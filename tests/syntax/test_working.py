from symbolic.syntax import plain, read_givens, read_working


def chains(text):
    return read_working(text, read_givens(["a, b > 0"], alongside=[text])[1])


def shown(text):
    return [[plain(m.term) if m.term else None for m in chain.members] for chain in chains(text)]


def test_rows_that_start_with_a_sign_are_one_chain():
    text = r"""\begin{align*} M(t) &= a + \\ &\quad b && \text{by the lemma} \\
        &\overset{(2)}{\le} 2 a \; . \end{align*}"""
    (chain,) = chains(text)
    assert shown(text) == [["M(t)", "a + b", "2 a"]]
    assert [member.is_label for member in chain.members] == [True, False, False]
    assert [(sign.op, text[sign.position :][:1]) for sign in chain.signs] == [
        ("=", "="),
        ("<=", "\\"),
    ]


def test_equations_being_solved_are_separate_chains():
    text = "2 x - a = 0\n=> 2 x = a\n-x = -a/2"
    assert shown(text) == [["2 x - a", "0"], ["2 x", "a"], ["-x", "-a/2"]]
    assert [c.connective and c.connective.op for c in chains(text)] == [None, "implies", None]


def test_an_unreadable_member_spoils_no_other():
    text = "var[x]\n= (a + b\n= a b"
    assert shown(text) == [["var[x]", None, "a b"]]
    assert chains(text)[0].members[1].error.position == text.index("(")


def test_a_row_may_end_in_a_name_that_needs_a_bracket():
    assert shown("Beta\n(a = b")[0] == [None]


def test_statements_side_by_side_and_conditions():
    assert shown(r"x = a \quad \text{and} \quad y = b") == [["x", "a"], ["y", "b"]]
    (chain,) = chains(r"y = x \quad \text{for} \quad x > 0")
    assert plain(chain.condition.term) == "x > 0"


def test_a_sign_inside_a_bracket_divides_nothing():
    assert shown(r"p(x = 1 | D) = \sum_{k=1}^3 k") == [["p(x = 1 | D)", "Σ_(k=1)³ k"]]
