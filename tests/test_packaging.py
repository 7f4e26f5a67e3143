import json
import os
import subprocess
import sys

import pytest
from support import ROOT, SAMPLE, fetch, free_port, serving


@pytest.mark.slow
def test_a_wheel_indexes_serves_and_installs_the_cgi_client(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, ROOT], check=True)
    wheel, site = next(tmp_path.glob("*.whl")), tmp_path / "site"
    subprocess.run([*pip, "install", *offline, "--target", site, wheel], check=True)
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    where = "from hayoo.common.resources import data_folder; print(data_folder('static'))"
    assert subprocess.check_output([sys.executable, "-c", where], text=True, **options).startswith(
        str(site)
    )

    hayoo, port = site / "bin/hayoo", free_port()
    subprocess.run([hayoo, "index", SAMPLE], check=True, **options)
    with serving([hayoo, "serve", "--port", port], port, **options) as url:
        assert "shoppingList" in fetch(f"{url}/?q=shopp").text
        subprocess.run([hayoo, "cgi", "install", "www", "--server", url], check=True, **options)
        request = {"PATH_INFO": "/api/search", "QUERY_STRING": "q=cook"}
        reply = subprocess.check_output([tmp_path / "www/hayoo.cgi"], env=request)
    assert json.loads(reply.partition(b"\r\n\r\n")[2])["hits"][0]["name"] == "cook"
