"""The page under an operator's theme."""

import re

import pytest
from browsing import DESKTOP, PHONE, new_page
from playwright.sync_api import expect
from support import query_server

from hayoo.web.app import create_app
from hayoo.web.settings import Settings


@pytest.mark.slow
def test_a_long_title_leaves_room_for_the_rest(browser, sample_index, tmp_path):
    (tmp_path / "title.txt").write_text("The documentation of the larder and its shelves " * 3)
    with query_server(sample_index, "--theme", tmp_path) as url, new_page(browser) as page:
        for screen in (PHONE, DESKTOP):
            page.set_viewport_size(screen)
            page.goto(url)
            assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
            assert page.locator("#query").bounding_box()["width"] > 200
            expect(page.locator("header nav")).to_be_in_viewport(ratio=1)


def test_a_change_to_any_module_changes_the_address_of_each(sample_index, tmp_path):
    client = create_app(Settings(str(sample_index), theme=str(tmp_path))).test_client()

    def key():
        found = re.search(r"assets/search\.js\?v=(\w+)", client.get("/").text)[1]
        modules = re.findall(r'from "\./([^"]*)"', client.get("/assets/search.js").text)
        sources = [client.get(f"/assets/{module}").text for module in modules]
        nested = re.findall(r'from "\./([^"]*)"', "".join(sources))
        assert nested
        assert {*nested} <= {*modules}
        assert all(module.endswith(f".js?v={found}") for module in modules)
        return found

    before = key()
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/page.js").write_text("// Replaced.")
    assert key() != before
