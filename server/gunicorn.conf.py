"""gunicorn's settings. `hayoo serve` reads them too."""

import os

bind = "127.0.0.1:8080"
workers = min(os.cpu_count() or 1, 8)
# An idle or slow connection would hold a whole sync worker, and a slow one a whole thread.
worker_class = "gevent"
keepalive = 5
graceful_timeout = 10
# A long query, percent-encoded, is over gunicorn's default.
limit_request_line = 8190
loglevel = "warning"
control_socket_disable = True
