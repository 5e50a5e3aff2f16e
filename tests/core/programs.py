"""Seeded random clingo programs, with every kind of syntax and with odd spacing and comments."""

import re

import clingo

CONSTANTS = ["#const n=2*2.", "#const m = n-1.", "#const w=b."]
FACTS = [
    "p(1..n).", "p(0;m).", "q(1,a;2,b;3,w).", 'q(2,"x. %*").', "r(pos(1,2)). r(pos(0,-3)).",
    "-s(2).", "t((1,2);(3,)).", "p(0x3).", "u'(-f(1)).", "_v.",
]  # fmt: skip
BINDERS = [
    "p(X)", "q(X,_)", "X = 1..m", "X = (0;2)", "1 <= X <= n", "0 < X, X < 3", "p(X+1)", "p(2*X)",
    "r(P1), P1 = pos(X,_)", "p(Z), X = Z*Z-1", "X = #count { Z : p(Z) }", "t((X,_))", "p(X+m)",
    "X = #sum { Z,K : q(Z,K) }", "p(Z), Z = X+1", "not X != 2", "X = #max { Z : p(Z); 0 }",
]  # fmt: skip
TESTS = [
    "a", "not b", "not not c", "-s(X)", "not s(X)", "not q(X,_)", "X != 1", "X <> 2", "X == 1",
    r"X \ 2 = 0", "|X-2| > 0", "X**2 >= 4", "-X < -1", "6/X > 2", "X & 1 = 1", "~X < 0",
    "X ? 2 ^ 1 > 2", "0 < X < 3", "not 0 < X < 3", "#true", "not #false", "1 { s(Y) : p(Y) } 2",
    "not 2 { a; b; not c }", "#sum { Y*2,K : q(Y,K); -1,z : a } > X",
    "2 <= #sum+ { Y,K : q(Y,K), s(Y) }", "#count { } = 0", "#min { Y : s(Y) } < 3",
    "s(Y) : p(Y), Y < X", "#false : s(Y), Y > X", "Y > 0 : s(Y)", "(X,1) < (2,0)", "p(X;X+1)",
    "q(X,(a;w))", "X < #sup", "{ s(1..2) } != 1",
]  # fmt: skip
HEADS = [
    "a", "b", "c", "", "s(X)", "-s(X+1)", "a; b", "s(X) | c", "{ s(X) }", "{ a; b } 1",
    "1 { s(Y) : p(Y) } 1", "{ s(X;X+1) } = 1", "s(X..2)", "not a", "#false", "X < 3",
    "s(Y) : p(Y), Y > X", "z(X*n, -X, f(X))", "1 #sum { Y,k : s(Y) : p(Y) } 3",
    "#count { 1 : a; 2 : b } >= 1", "z(2**3**0, -2**2, 7/-2)",
]  # fmt: skip
GAPS = ["", "", " ", " ", "  ", "\n", "\t", " % a. :- b\n", " %* x. *% ", " %* % *%\n %* y *% *% "]
TOKEN = re.compile(r'"[^"]*"|#?[\w\']+\+?(?<![^m]\+)|:-|\.\.|\*\*|[<>!=]=|<>|\S')


def program(random):
    """The text of a program. Most are safe."""
    rules = [*CONSTANTS, *random.sample(FACTS, random.randint(3, 6))]
    for _ in range(random.randint(2, 5)):
        body = [random.choice(BINDERS), *random.sample(TESTS, random.randint(0, 2))]
        random.shuffle(body)
        rules.append(f"{random.choice(HEADS)} :- {'; '.join(body)}.")
    random.shuffle(rules)
    if random.random() < 0.5:
        return "\n".join(rules)
    spaced = (
        token + (random.choice(GAPS) or " " * token[-1].isalpha())
        for token in TOKEN.findall(" ".join(rules))
    )
    return "".join(token + " " * token.endswith(".") for token in spaced)


def answer_sets(text):
    """clingo's own answer sets of a program, or None if it refuses it."""
    control = clingo.Control(["0", "--eq=0"], logger=lambda *_: None)
    try:
        control.add(text)
        control.ground()
    except RuntimeError:
        return None
    with control.solve(yield_=True) as models:
        return {frozenset(map(str, model.symbols(atoms=True))) for model in models}
