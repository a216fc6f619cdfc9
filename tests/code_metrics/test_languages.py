"""Each language on small sources, whose values were worked out from the definitions."""

import pytest

from dq.bundled import DATA
from dq.code_metrics.languages import described, grammar, language_of
from dq.code_metrics.measuring import measure_file, measure_functions

BODY = """ {
    // why

    if (x > 0 && g(x)) return 1; // yes
    return 0;
}"""
BARE = " {\n    // why\n\n    if x > 0 && g(x) { return 1%s } // yes\n    %s0\n}"
# Total and unique operators, then operands. The operands are f x x 0 g x 1 0, and type names.
ONE_FUNCTION = {
    # int ( int { if ( > && ( return ; return ;
    "java": ("class A { int f(int x)" + BODY + "}", 13, 8, 8, 5),
    # ( { if ( > && ( return ; return ;
    "c": ("int f(int x)" + BODY, 11, 7, 10, 6),
    "cpp": ("int f(int x)" + BODY, 11, 7, 10, 6),
    "cs": ("class A { int f(int x)" + BODY + "}", 11, 7, 10, 6),
    "js": ("function f(x)" + BODY, 12, 8, 8, 5),
    "ts": ("function f(x: T)" + BODY, 13, 9, 9, 6),
    "tsx": ("function f(x: T)" + BODY, 13, 9, 9, 6),
    # func ( { if > && ( { return return
    "go": ("func f(x int) int" + BARE % ("", "return "), 10, 7, 10, 6),
    # fn ( : -> { if > && ( { return ;
    "rs": ("fn f(x: i32) -> i32" + BARE % (";", ""), 12, 10, 10, 6),
    # def ( : if > and ( : return return
    "py": (
        'def f(x):\n  """Why."""\n\n  if x > 0 and g(x):  # yes\n    return 1\n  return 0',
        *(10, 7, 8, 5),
    ),
}


@pytest.mark.parametrize("suffix", ONE_FUNCTION)
def test_counts_of_one_function(suffix):
    source, operators, unique_operators, operands, unique_operands = ONE_FUNCTION[suffix]
    expected = {
        "first_line": 1,
        "last_line": 6,
        "number_of_lines": 6,
        "loc_total": 4,
        "loc_executable": 3,
        "loc_code_and_comment": 1,
        "loc_comments": 1,
        "loc_blank": 1,
        "cyclomatic_complexity": 3,
        "call_pairs": 1,
        "parameter_count": 1,
        "num_operators": operators,
        "num_unique_operators": unique_operators,
        "num_operands": operands,
        "num_unique_operands": unique_operands,
    }
    [row] = measure_functions(f"a.{suffix}", source.encode())
    assert {name: row[name] for name in expected} == expected


C_DECISIONS = """
    if (a) {} else if (b || c) {} else {}
    for (;;) {} while (a) {} do {} while (a && b);
    switch (a) { case 1: case 2: break; default: break; }
    x = a ? b : c; s = "if (a && b)"; /* if */
"""  # 3 + 4 + 2 + 1
JS_DECISIONS = "for (a of b) {} try {} catch {} finally {} a ??= b?.c ?? `if ${a || b}`;"
DECISIONS = {
    "c": ("void f() {" + C_DECISIONS + "}", 10),
    "cpp": (
        "void f(T&& t) {" + C_DECISIONS + "for (T a : b) {} try {} catch (...) {} x = a or b; }",
        13,
    ),
    "java": (
        "class A { void f(List<?> l) {" + C_DECISIONS + "for (T a : b) g(x -> x ? 1 : 2);"
        "try {} catch (E e) {} finally {} }}",
        13,
    ),
    "cs": (
        "class A { void f(int? n) {" + C_DECISIONS + "foreach (var a in b) {}"
        'try {} catch when (a) {} x = a switch { 1 when b => 2, _ => 3 }; s = $"{a ?? b}"; }}',
        16,
    ),
    "js": ("function f() {" + C_DECISIONS + JS_DECISIONS + "}", 15),
    "ts": ("function f(n?: number) {" + C_DECISIONS + JS_DECISIONS + "}", 15),
    "tsx": ("const f = () => <p>if {a && <b/>} {a ? 1 : 2}</p>;", 2),
    "go": (
        "func f() { if a || b {} else {}; for {}; switch a { case 1, 2: ; default: }\n"
        "switch a.(type) { case T: }; select { case <-c: ; default: } }",
        6,
    ),
    "rs": (
        "fn f(a: &&T) { if a && b {} for a in b {} while a {} g(|| 1)?;"
        "let Some(a) = b else { return }; match a { 1 => 1, 2 if b => 2, _ => 3 } }",
        9,
    ),
    "py": (
        "def f():\n"
        "  if a or b: pass\n  elif c: pass\n  else: pass\n"
        "  for a in b: pass\n  while a: pass\n"
        "  try: pass\n  except E: pass\n  finally: pass\n"
        "  match a:\n    case 1: pass\n    case _: pass\n"
        "  return [a for a in b if a], f'if {a if b else c}'\n",
        10,
    ),
}


@pytest.mark.parametrize("suffix", DECISIONS)
def test_each_decision_adds_one_and_its_lookalikes_none(suffix):
    source, decisions = DECISIONS[suffix]
    assert not measure_file(f"a.{suffix}", source.encode())["has_parse_errors"]
    functions = measure_functions(f"a.{suffix}", source.encode())
    assert [row["cyclomatic_complexity"] for row in functions] == [decisions + 1]


# Each function's name, and its number of parameters.
NAMES = {
    "java": (
        """abstract class A { static {} A() {} abstract void no(); F field = (a, b) -> 1;
        void f(final int a, @X byte[] b) { g(x -> 1); new R() { void run() {} }; }
        void f(@X Map<K, V>... rest) {} enum E { ONE { int n() {} } } }""",
        {"A.static": 0, "A.A()": 0, "A.field": 2, "A.f(int, byte[])": 2}
        | {"A.f(int, byte[]).run()": 0, "A.f(Map<K,V>...)": 1, "A.E.ONE.n()": 0},
    ),
    "py": (
        "class A:\n  @property\n  def x(self): pass\n  @x.setter\n  def x(self, /, v, *, k=1):\n"
        "    def inner(*a, **b): g(lambda: 1)\nkey = lambda a: a\ng(lambda: 1, lambda b: 2)",
        {"A.x": 1, "A.x#2": 3, "A.x.inner": 2, "key": 1, "<lambda>": 0, "<lambda>#2": 1},
    ),
    "c": (
        "int no(int); static char **f(void) {} void (*g(int a, int b))(int) {}",
        {"f": 0, "g": 2},
    ),
    "cpp": (
        """namespace n { struct A { A() = default; ~A() {} bool operator==(const A& o) {} };
        int& A::f(char *s, int = 3) { auto g = [](int x) {}; } }
        class EXPORTED B { int h() { return 1; } };""",
        {"A.~A()": 0, "A.operator==(A&)": 1, "A.f(char*, int)": 2, "A.f(char*, int).g": 1}
        | {"B.h()": 0},
    ),
    "cs": (
        """namespace N; class A { int P => 1; int Q { get; set {} } abstract void No();
        int F(ref int a, params B[] b) => 1; void F() { int Local() { return 1; } } }""",
        {"A.P": 0, "A.Q.set": 0, "A.F(int, B[])": 2, "A.F()": 0, "A.F().Local()": 0},
    ),
    "js": (
        """class A { m(a, {b, c}) { xs.map(x => x); } f = x => x; }
        const o = { p: function () {}, q() {} };
        (function () { A.prototype.r = () => 1; })();""",
        {"A.m": 2, "A.f": 1, "o.p": 0, "o.q": 0, "<lambda>": 0, "<lambda>.A.prototype.r": 0},
    ),
    "ts": (
        """function f(a: string): void; function f(a: any, b?: Map<K, V>) {}
        namespace N { abstract class A { abstract no(): void; g = () => <T>x; } }""",
        {"f": 2, "N.A.g": 0},
    ),
    "go": (
        "func (a *A[T]) f(x, y int, z ...T) { g := func() {}; go func() {}() }\nfunc (B) f() {}",
        {"A.f": 3, "A.f.g": 0, "B.f": 0},
    ),
    "rs": (
        """trait T { fn no(); } impl A { fn f(&self, x: u8) { let g = |a, b| a; } }
        mod m { impl Debug for A { fn f() {} } }""",
        {"A.f": 2, "A.f.g": 2, "m.A.Debug.f": 0},
    ),
}


@pytest.mark.parametrize("suffix", NAMES)
def test_names_and_parameters(suffix):
    source, expected = NAMES[suffix]
    rows = measure_functions(f"a.{suffix}", source.encode())
    assert [(row["function"], row["parameter_count"]) for row in rows] == list(expected.items())


@pytest.mark.parametrize("name", sorted(file.stem for file in (DATA / "languages").iterdir()))
def test_a_language_names_only_nodes_that_its_grammar_has(name):
    facts, language = described(name), grammar(name).language
    keys = ["comments", "literals", "templates", "ignored", "functions", "decisions", "calls"]
    patterns = [each for key in [*keys, "arms", "wrappers", "names"] for each in facts.get(key, ())]
    used = {kind for pattern in patterns for kind in pattern.split()}
    known = {language.node_kind_for_id(number) for number in range(language.node_kind_count)}
    # TypeScript's class fields have a name of their own.
    assert used - known <= ({"field_definition"} if "typescript" in facts["grammar"] else set())
    assert {language_of(f"a{suffix.upper()}") for suffix in facts["suffixes"]} == {name}
