"""gunicorn's settings. `hayoo serve` reads them too."""

import os
import resource

# Each connection takes a file, and the usual limit on those is 1,024.
_soft, _hard = resource.getrlimit(resource.RLIMIT_NOFILE)
_files = 10_240 if _hard == resource.RLIM_INFINITY else min(_hard, 10_240)
resource.setrlimit(resource.RLIMIT_NOFILE, (max(_files, _soft), _hard))

bind = "127.0.0.1:8080"
workers = min(os.cpu_count() or 1, 8)
# An idle or slow connection would hold a whole sync worker, and a slow one a whole thread.
worker_class = "gevent"
# The rest are for the index, the pages and the logs.
worker_connections = _files * 3 // 4
# Also the time that a client has to send its request.
keepalive = 5
graceful_timeout = 10
# The longest query takes 12,000 bytes in a URL, and any other value is capped at 8,190. With 0,
# gunicorn's fast parser stops at 1 MB.
limit_request_line = 0
# The application reads X-Forwarded-Proto itself. gunicorn would refuse two that differ.
secure_scheme_headers: dict[str, str] = {}
loglevel = "warning"
control_socket_disable = True
