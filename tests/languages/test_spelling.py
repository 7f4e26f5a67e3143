import random

import pytest

from hayoo import languages
from hayoo.model.heading_parts import LINK_CODES, HeadingParts, blank_strings, outline

LANGUAGES = ["c", "c++", "java", "ocaml", "python", "rust", "typescript"]
PIECES = [
    *"()[]{}<>,;:=|*&@#.→ \ufffc",
    *(", )", " -> ", " = ...", " = typedef ", "; // ", "a::b (", "< ", " >", "x* y", "@A", "key"),
    *("export=.", "field-list", "tsd-kind-parameter", "doc doc-label", " Class Reference"),
]


def spell(language, text, **parts):
    return languages.language(language).spell(HeadingParts(text, **parts))


def noise(chance, pieces):
    return "".join(chance.choices(pieces, k=chance.randint(0, 10)))


@pytest.mark.parametrize(
    ("language", "text", "parts", "expected"),
    [
        ("c", "char* copy ( char * text )", {}, "char *copy(char *text)"),
        ("c", "#define TWICE ( n ) ((n) * 2)", {}, "#define TWICE(n) ((n) * 2)"),
        ("c", "#define LIMIT (n)", {}, "#define LIMIT (n)"),
        ("c++", "void(*) Jar::on_empty(int)", {}, "void(*on_empty)(int)"),
        ("c++", "a::b Jar< T >::f ()", {"without_scope": True}, "a::b f()"),
        ("c++", "class a::Jar< T >", {}, "class a::Jar<T>"),
        ("c++", "static int f ()", {"modifier": "static"}, "static int f()"),
        ("java", '@A(b = @C(")")) void f(@D T x)', {}, "void f(T x)"),
        ("java", "@A public @interface B", {}, "public @interface B"),
        ("ocaml", "val ( := ) : 'a ref -> 'a -> unit", {}, "'a ref -> 'a -> unit"),
        ("ocaml", "type nonrec +'a t = private {", {}, "type 'a t"),
        ("ocaml", "| A", {"type_head": "type t"}, "t"),
        ("ocaml", "| A of Lib__Set.t", {"type_head": "type t +="}, "Lib.Set.t -> t"),
        ("ocaml", "| A : int t", {"type_head": "and _ t"}, "int t"),
        ("ocaml", "mutable f : 'a. 'a list;", {"type_head": "type t"}, "t -> 'a list"),
        ("python", "abstract coroutine f( a,b,) → int", {}, "async f(a, b) -> int"),
        ("python", "SIZES = (1,)", {}, "SIZES = (1,)"),
        ("python", "size() -> int", {"modifier": "property"}, "size: int"),
        ("python", "a.Jar() -> None", {"modifier": "class", "without_scope": True}, "class Jar()"),
        ("python", "f(a, b=1)", {"parameters": [("a", "a jar"), ("b", "B")]}, "f(a, b: B=1)"),
        ("python", "f()", {"result": "list[int] | None"}, "f() -> list[int] | None"),
        ("python", "f() -> A", {"result": "B"}, "f() -> A"),
        ("python", "class Jar()", {"result": "Jar"}, "class Jar()"),
        ("rust", '#[doc = "]"] pub struct Jar { a:', {"kind": "struct"}, "pub struct Jar"),
        ("rust", "#[derive(Jar)] { }", {"kind": "macro"}, "#[derive(Jar)]"),
        ("rust", "const N: u8 = _; // 1u8", {}, "const N: u8 = _"),
        ("rust", "fn f<'a, 'b>( a: &'a A, b: &'b B, )", {}, "fn f<'a, 'b>(a: &'a A, b: &'b B)"),
        ("typescript", "f", {"parameters": [("a?", "A = ...")], "result": "B"}, "f(a?: A): B"),
        ("typescript", "a: Set< | A | B >", {"modifier": "static"}, "static a: Set<A | B>"),
        ("typescript", "F<T = (a: A) => B>: T", {"kind": "type"}, "type F<T = (a: A) => B> = T"),
        ("typescript", "type F = | A", {"kind": "type", "type_head": "F<A>"}, "type F<A> = A"),
    ],
)
def test_headings(language, text, parts, expected):
    assert spell(language, text, **parts) == expected


@pytest.mark.parametrize(
    ("language", "written", "expected"),
    [
        ("c++", "int Jar::f ( char * s=% )", "int f(char *s=%)"),
        ("c++", "char * Jar::s = %", "char *s = %"),
        ("java", "@A(%) String s = %", "String s = %"),
        ("python", "f( s=%,key,)", "f(s=%, key: K) -> R"),
        ("rust", "#[a = %] const S: &str = %;", "const S: &str = %"),
        ("typescript", "f<S = %>", "f<S = %>(key: K): R"),
    ],
)
def test_a_string_is_kept_whatever_it_holds(language, written, expected):
    chance = random.Random(1)
    parts = {"parameters": [("key", "K")], "result": "R", "without_scope": True}
    for _ in range(300):
        string = f'"{noise(chance, PIECES)}"'
        assert spell(language, written.replace("%", string), **parts) == expected.replace(
            "%", string
        )


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_text_makes_a_spelling_fail_or_repeat_a_link(language):
    chance = random.Random(2)
    pieces = [*PIECES, *"\"'`\\", "type ", "val ", "| ", " of ", " : ", "#[", "#define "]
    first, second = map(chr, LINK_CODES[:2])
    for _ in range(500):
        text, head = (
            noise(chance, pieces) + link + noise(chance, pieces) for link in (first, second)
        )
        spelt = spell(language, text, kind=chance.choice(["type", "struct", ""]), type_head=head)
        assert spelt.count(first) <= 1
        assert spelt.count(second) <= 1


def test_hiding_keeps_each_position():
    assert outline("f(g(')'), x) -> [y]") == "f(_________) -> [_]"
    chance = random.Random(3)
    for _ in range(500):
        text = noise(chance, [*PIECES, *"\"'`\\"])
        assert len(outline(text)) == len(blank_strings(text)) == len(text)
