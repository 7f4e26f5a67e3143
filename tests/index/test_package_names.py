"""Sites whose title is not the name of their one package."""

import shutil

import pytest
from support import ROOT, replace_in_pages

import hayoo

SITES = ROOT / "tests" / "sites"


def owners(index, *names):
    hits = (hit for name in names for hit in hayoo.open(index).search(f"name:{name} is:exact"))
    return {hit.name: (hit.package, hit.version or "") for hit in hits}


@pytest.mark.parametrize(
    ("folders", "names"),
    [
        (("pantry/docs/html", "cellar/build/doxygen/html"), ("pantry", "cellar")),
        (("a/manual", "b/manual"), ("manual", "manual")),
    ],
)
def test_two_doxygen_sites_with_the_default_name(tmp_path, folders, names):
    for folder, source in zip(folders, ("c", "cpp"), strict=True):
        site = shutil.copytree(SITES / "doxygen/1.9.7/cpp", tmp_path / folder)
        replace_in_pages(site, "Larder", "My Project")
        replace_in_pages(site, "temperature", f"{source}_heat")
        hayoo.build(site, tmp_path / "index", jobs=1)
    assert owners(tmp_path / "index", "c_heat", "cpp_heat") == {
        "c_heat": (names[0], "1.2"),
        "cpp_heat": (names[1], "1.2"),
    }


@pytest.mark.parametrize("title", ["Documentation", "Kitchen", "scales"])
@pytest.mark.parametrize("has_versions", [True, False])
def test_each_package_of_a_typedoc_monorepo(tmp_path, title, has_versions):
    site = shutil.copytree(SITES / "monorepo/site", tmp_path / "site")
    replace_in_pages(site, "Documentation", title)
    for version in () if has_versions else ("1.2.0", "2.0.0-rc.1"):
        replace_in_pages(site, f" - v{version}", "")
    hayoo.build(site, tmp_path / "index", jobs=1)
    jars, scales = (
        ("@kitchen/jars", "1.2.0" * has_versions),
        ("scales", "2.0.0-rc.1" * has_versions),
    )
    found = owners(tmp_path / "index", "seal", "spare", "grams", "ounces")
    assert found == {"seal": jars, "spare": jars, "grams": scales, "ounces": scales}
    index = hayoo.open(tmp_path / "index")
    assert {hit.name for hit in index.search("is:package")} == {jars[0], scales[0]}
    assert [hit.name for hit in index.search("kind:method package:@kitchen/jars")] == ["seal"]


def test_the_modules_of_one_package_are_no_packages(tmp_path):
    site = shutil.copytree(SITES / "monorepo/site", tmp_path / "site")
    for old, new in (("Documentation", "Kitchen"), ("@kitchen/", "")):
        replace_in_pages(site, old, new)
    for version in ("1.2.0", "2.0.0-rc.1"):
        replace_in_pages(site, f" - v{version}", "")
    hayoo.build(site, tmp_path / "index", jobs=1)
    assert {*owners(tmp_path / "index", "seal", "grams").values()} == {("kitchen", "9.0.0")}
