"""Members that a class has from its bases, and members of a field's type."""

import pytest
from support import ROOT

import hayoo

SITES = ROOT / "tests/sites/inherited"


def indexed(site, folder):
    hayoo.build([site], folder / "index")
    return hayoo.open(folder / "index")


def first_hit(index, query):
    results = index.search(query)
    assert results.notices == []
    return results[0].qualified_name, "; ".join(results[0].why)


def reasons(index, query):
    return [why for hit in index.search(query) for why in hit.why]


@pytest.fixture(scope="module")
def cpp(tmp_path_factory):
    return indexed(SITES / "doxygen", tmp_path_factory.mktemp("cpp"))


@pytest.mark.parametrize(
    ("query", "first", "why"),
    [
        ("Kettle::unplug", "kitchen::Appliance::unplug", "inherited from Appliance"),
        ("kitchen::Kettle::label", "kitchen::Labelled::label", "inherited from Labelled"),
        ("Kettle::pour", "kitchen::Vessel::pour", "inherited from Vessel"),
        ("Kettle.pour()", "kitchen::Vessel::pour", "inherited from Vessel"),
        ("Timer::reset", "kitchen::Timer::reset", "qualified name"),
        ("EggTimer::reset", "kitchen::Timer::reset", "inherited from Timer"),
        ("Alarm::start", "kitchen::Timer::start", "inherited from Timer"),
        ("Dot::across", "Point::across", "inherited from Point"),
        ("Kettle::timer.start", "kitchen::Timer::start", "timer has the type Timer"),
        ("TravelKettle.timer.start", "kitchen::Timer::start", "timer has the type Timer"),
        ("Kettle.drawer.pour", "kitchen::Vessel::pour", "drawer has the type Vessel"),
        ("Kettle.spare.unplug", "kitchen::Appliance::unplug",
         "spare has the type EggTimer; inherited from Appliance"),
    ],
)  # fmt: skip
def test_cpp(cpp, query, first, why):
    assert first_hit(cpp, query) == (first, why)


@pytest.mark.parametrize("query", ["Appliance::start", "Kettle::start", "Kettle.drawer.start"])
def test_an_heir_or_a_template_s_argument_is_no_base(cpp, query):
    assert not [why for why in reasons(cpp, query) if "Timer" in why]


def test_an_override_is_nearer_than_what_it_overrides(cpp):
    """Doxygen lists both `Timer` and its base `Appliance` on the page of `EggTimer`."""
    nearer, further = cpp.search("EggTimer::reset")
    assert (nearer.why, further.why) == (["inherited from Timer"], ["inherited from Appliance"])
    assert nearer.score > 2 * further.score


@pytest.fixture(scope="module")
def typescript(tmp_path_factory):
    return indexed(SITES / "typedoc", tmp_path_factory.mktemp("typescript"))


@pytest.mark.parametrize(
    ("query", "first", "why"),
    [
        ("Kettle.hottest", "kitchen.Washable.hottest", "inherited from Washable"),
        ("Kettle.timer.start", "kitchen.Timer.start", "timer has the type Timer"),
        ("Kettle.spare.start", "kitchen.Timer.start", "spare has the type Timer"),
        ("Kettle.whistle.start", "kitchen.Timer.start", "whistle has the type Timer"),
        ("Kettle.tray.pour", "kitchen.Pot.pour", "tray has the type Pot"),
        ("urn.hottest", "kitchen.Washable.hottest",
         "urn has the type Kettle; inherited from Washable"),
    ],
)  # fmt: skip
def test_typescript(typescript, query, first, why):
    assert first_hit(typescript, query) == (first, why)


def test_typedoc_s_copies_of_a_member_lead_up_to_its_declaration(typescript):
    assert [(hit.qualified_name, *hit.why) for hit in typescript.search("Kettle.pour")] == [
        ("kitchen.Kettle.pour", "qualified name"),
        ("kitchen.Pot.pour", "inherited from Pot"),
        ("kitchen.Vessel.pour", "inherited from Vessel"),
    ]


@pytest.mark.parametrize("query", ["Pot.timer", "Kettle.start", "Kettle.extras.start"])
def test_an_heir_or_a_type_argument_is_no_base_in_typescript(typescript, query):
    assert not [why for why in reasons(typescript, query) if "inherited" in why or "type" in why]


@pytest.mark.parametrize("version", ["0.22", "0.25", "0.28"])
def test_each_typedoc_shows_a_hierarchy(version, tmp_path):
    index = indexed(ROOT / "tests/sites/typedoc" / version, tmp_path)
    assert reasons(index, "Spring.weigh") == ["qualified name", "inherited from Scale"]


@pytest.fixture(scope="module", params=["odoc", "ocamldoc"])
def ocaml(request, tmp_path_factory):
    return indexed(SITES / request.param, tmp_path_factory.mktemp(request.param))


@pytest.mark.parametrize(
    ("query", "first", "why"),
    [
        ("timer#start", "Kitchen.timer#start", "qualified name"),
        ("Kitchen.timer.start", "Kitchen.timer#start", "qualified name"),
        ("kettle#unplug", "Kitchen.appliance#unplug", "inherited from appliance"),
        ("Kitchen.kettle#label", "Kitchen.labelled#label", "inherited from labelled"),
        ("kettle#pour", "Kitchen.Ware.vessel#pour", "inherited from vessel"),
        ("egg_timer#unplug", "Kitchen.appliance#unplug", "inherited from appliance"),
        ("stopwatch#label", "Kitchen.labelled#label", "inherited from labelled"),
        ("stove#fold", "Kitchen.Camping.appliance#fold", "inherited from appliance"),
        ("cooker#fold", "Kitchen.Camping.appliance#fold", "inherited from appliance"),
        ("oven#lash", "Kitchen.Ship.appliance#lash", "inherited from appliance"),
        ("kettle#timer#start", "Kitchen.timer#start", "timer has the type timer"),
        ("kettle.spare#start", "Kitchen.timer#start", "spare has the type timer"),
    ],
)
def test_ocaml(ocaml, query, first, why):
    assert first_hit(ocaml, query) == (first, why)


@pytest.mark.parametrize(
    "query", ["kettle#start", "stove#unplug", "kettle#extras#start", "kettle#lend#start"]
)
def test_a_namesake_or_a_type_argument_is_no_base_in_ocaml(ocaml, query):
    assert not [why for why in reasons(ocaml, query) if "inherited" in why or "type" in why]


def test_a_class_with_bases_is_one_hit(ocaml):
    assert [hit.qualified_name for hit in ocaml.search("kettle kind:class")] == ["Kitchen.kettle"]
