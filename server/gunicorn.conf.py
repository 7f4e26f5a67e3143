"""gunicorn's settings. `hayoo serve` reads them too."""

import os

bind = "127.0.0.1:8080"
workers = min(os.cpu_count() or 1, 8)
# With the default sync workers, one idle connection would occupy a whole process.
worker_class = "gthread"
threads = 8
keepalive = 5
graceful_timeout = 10
# The longest query that hayoo accepts, percent-encoded, is over gunicorn's default.
limit_request_line = 8190
loglevel = "warning"
control_socket_disable = True
