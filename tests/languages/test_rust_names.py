"""Rust's qualified names and import lines are what its compiler accepts."""

import random
import re
import runpy

import imports_rust
import pytest
from support import ROOT, program

import hayoo
from hayoo.answers.examples import examples
from hayoo.answers.index import snapshot_of
from hayoo.languages import language
from hayoo.languages.rust.paths import trait_and_type, type_and_member
from hayoo.model.entry import Entry
from hayoo.web.rendering import import_line

SITES = ROOT / "tests/sites/rustdoc"
RUST = language("rust")


@pytest.fixture(scope="module")
def crates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rust")
    hayoo.build([SITES / "lookup", SITES / "library"], folder)
    return hayoo.open(folder)


def qualified_names(index, name):
    return {e["qualified_name"] for e in snapshot_of(index).export() if e["name"] == name}


def test_a_member_is_named_after_its_own_type_on_any_page(crates):
    assert qualified_names(crates, "tagged") == {"cellar::Crate::tagged"}
    assert qualified_names(crates, "from") == {
        "cellar::Crate::from",
        "<String as From<Rack>>::from",
        "<u32 as From<Rack>>::from",
        "<[u8; 2] as From<Rack>>::from",
    }


def test_a_type_that_is_exported_under_a_new_name_keeps_its_members(crates):
    assert qualified_names(crates, "pour") == {"cellar::Carafe::pour"}
    ancestors = snapshot_of(crates).generation.ancestors(crates.search("Carafe")[0]._scored.number)
    assert "cellar.Count" in [ancestor.path for ancestor in ancestors]


def test_a_type_that_has_no_name_is_in_angle_brackets(crates):
    assert qualified_names(crates, "sort") == {"<[T]>::sort", "cellar::Bottles::sort"}
    assert qualified_names(crates, "is_null") == {"<*const T>::is_null", "<*mut T>::is_null"}
    assert qualified_names(crates, "is_dry") == {"<dyn cellar::Count>::is_dry"}


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("<[T]>::sort", "<[T]>::sort"),
        ("<[u8]>::sort(&mut bytes)", "<[T]>::sort"),
        ("<[T]>::so +std", "<[T]>::sort"),
        ("slice::sort", "<[T]>::sort"),
        ("<*const T>::is_null", "<*const T>::is_null"),
        ("<*mut T>::is_null", "<*mut T>::is_null"),
        ("<dyn Count>::is_dry", "<dyn cellar::Count>::is_dry"),
        ("cellar::Count::is_dry", "<dyn cellar::Count>::is_dry"),
        ("<Rack as Add>::add", "cellar::Rack::add"),
        ("String::from", "<String as From<Rack>>::from"),
    ],
)
def test_such_a_path_is_a_query(crates, query, first):
    results = crates.search(query)
    assert (results[0].qualified_name, results.read_as, results.notices) == (first, "path", [])


def test_the_example_of_a_qualified_name_is_real(crates):
    offers = [each.query for each in examples(snapshot_of(crates)) if "qualified" in each.reason]
    assert len(offers) == 1
    assert offers[0] in {entry["qualified_name"] for entry in snapshot_of(crates).export()}


@pytest.mark.parametrize(
    ("impl", "trait", "written", "parent"),
    [
        ("impl<T, const N: usize> [[T; N]]", "", "[[T; N]]", "slice"),
        ("impl<T> Default for [T; 0]", "Default", "[T; 0]", "array"),
        ("impl<'a, T> Pattern for &'a mut [T] where T: Eq", "Pattern", "&mut [T]", "slice"),
        ("impl<F: for<'a> Fn(&'a u8) -> u8> Run<F> for ()", "Run<F>", "()", "unit"),
        ("impl<T> Hash for (T₁, T₂, …, Tₙ)", "Hash", "(T,)", "tuple"),
        ("unsafe impl<T> const Hold<T, u8> for *mut [T]", "Hold<T, u8>", "*mut [T]", "pointer"),
        ("impl Not for !", "Not", "!", "never"),
        ("impl<A, B> PartialEq<&B> for &A", "PartialEq<&B>", "&A", "reference"),
        ("impl Debug for dyn Any + Send", "Debug", "dyn Any + Send", "Any"),
    ],
)
def test_the_type_of_an_impl_leads_back_to_its_page(impl, trait, written, parent):
    assert trait_and_type(impl) == (trait, written)
    assert type_and_member(f"<{written}>::go") == (parent, "go")


def test_any_type_is_read_back_from_its_impl():
    choose = random.Random(1).choice
    shapes = {"[{}]": "slice", "[{}; 3]": "array", "({}, u8)": "tuple", "*mut {}": "pointer",
              "Jar<{}>": "Jar", "Box<dyn Fn({}) -> u8>": "Box"}  # fmt: skip
    for _ in range(300):
        written = "T"
        for _ in range(choose(range(1, 5))):
            written = (outermost := choose(list(shapes))).format(written)
        trait = f"From<{written}>"
        assert trait_and_type(f"impl<T: {trait}> {trait} for {written}") == (trait, written)
        assert type_and_member(f"<{written} as {trait}>::from") == (shapes[outermost], "from")


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("std::fs", "use std::fs::Jar;"),
        ("alloc::vec", "extern crate alloc; use alloc::vec::Jar;"),
        ("std::os::unix::fs", "#[cfg(unix)] use std::os::unix::fs::Jar;"),
        (
            "std::os::wasip2",
            '#[cfg(all(target_os = "wasi", target_env = "p2"))] use std::os::wasip2::Jar;',
        ),
        (
            "std::os::fd",
            '#[cfg(any(unix, target_os = "hermit", target_os = "wasi"))] use std::os::fd::Jar;',
        ),
        ("core::arch::x86", '#[cfg(target_arch = "x86")] use core::arch::x86::Jar;'),
    ],
)
def test_an_import_line_says_what_it_needs(module, line):
    assert RUST.import_line(Entry("open", "method", parent="Jar"), module) == line


def test_nothing_unstable_or_built_in_has_an_import_line(crates):
    offers = list(imports_rust.offers(crates))
    assert ("std::trial::Draft", "", True) in offers
    assert ("<[T]>::sort", "", False) in offers


@pytest.mark.parametrize(
    ("name", "line"),
    [("std::lasting::Settled", "use std::lasting::Settled;"), ("std::trial::Settled", "")],
)
def test_one_definition_is_stable_in_one_module_and_not_in_another(crates, name, line):
    hit = crates.search(name)[0]
    assert (hit.qualified_name, len(hit.also_in), import_line(hit)) == (name, 1, line)


def test_a_module_that_is_named_as_its_crate_is_not_imported_over_it():
    assert (
        RUST.import_line(Entry("alloc::alloc", "module"), "alloc::alloc") == "extern crate alloc;"
    )


@pytest.mark.slow
def test_the_benchmark_tells_working_lines_from_failing_and_untried_ones():
    program("rustc")
    expected = {
        "use std::vec::Vec;": imports_rust.COMPILES,
        "extern crate alloc; use alloc::vec::Vec;": imports_rust.COMPILES,
        "use alloc::vec::Vec;": "fails",
        "use std::vec::Jar;": "fails",
        "use core::ops::range::Range;": "fails",
        '#[cfg(target_os = "redox")] use std::Jar;': imports_rust.NOT_TRIED,
        '#[cfg(not(target_os = "redox"))] use std::Jar;': "fails",
    }
    found = imports_rust.outcomes(set(expected), [])
    assert {line: re.sub("(?<=fails).*", "", found[line]) for line in found} == expected


def test_an_export_has_all_that_rustdoc_lists(crates):
    read = runpy.run_path(str(ROOT / "benchmarks/inventories/rustdoc.py"))["listed"]
    listed = set(read(SITES / "lookup"))
    exported = {
        (e["name"], *e["url"].removeprefix(f"file://{SITES}/lookup/").partition("#")[::2])
        for e in snapshot_of(crates).export()
    }
    assert ("tagged", "cellar/struct.Crate.html", "method.tagged") in listed
    assert ("pour", "cellar/struct.Carafe.html", "method.pour") in listed
    assert listed <= exported
