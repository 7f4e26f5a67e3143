#!/usr/bin/python3 -I
"""Runs the hayoo application inside the CGI process, for hosts that allow no daemon.

`hayoo cgi install --direct` fills in the two values below and saves this as hayoo.cgi.
"""

import os
import sys
import traceback
from typing import Any

PACKAGE_HOME = ""
SETTINGS: dict[str, Any] = {}


def main() -> None:
    # No proxy stands between the web server and this script, so these could only be a visitor's.
    for name in [name for name in os.environ if name.startswith("HTTP_X_FORWARDED_")]:
        del os.environ[name]
    for name, default in (
        ("REQUEST_METHOD", "GET"),
        ("SERVER_NAME", "localhost"),
        ("SERVER_PORT", "80"),
    ):
        os.environ[name] = os.environ.get(name) or default
    sys.path.append(PACKAGE_HOME)
    try:
        from wsgiref.handlers import CGIHandler

        from hayoo.web.app import create_app
        from hayoo.web.settings import Settings

        application = create_app(Settings(**SETTINGS))
    except Exception:
        traceback.print_exc()
        print("Status: 503 Service Unavailable\r\nContent-Type: text/plain; charset=utf-8\r\n\r")
        if os.environ["REQUEST_METHOD"] != "HEAD":
            print("The search could not start. The web server's error log says why.")
        return
    CGIHandler().run(application)


if __name__ == "__main__":
    main()
