from support import ROOT

from hayoo.common.yamlfile import read_shipped_yaml, read_yaml


def test_the_shipped_files_pass_the_checks_that_a_build_spares_them():
    paths = [p for name in ("contexts", "transforms") for p in (ROOT / name).glob("*.yaml")]
    assert len(paths) > 10
    assert [read_shipped_yaml(path) for path in paths] == [read_yaml(path) for path in paths]
