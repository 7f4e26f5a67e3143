#!/usr/bin/python3 -IS
"""Relays each request to the hayoo query server, which renders the reply.

`hayoo cgi install` fills in the four values below. The script starts for every request, so it
speaks HTTP/1.0 on a plain socket: importing http.client would double its running time. That also
keeps it deaf to HTTP_PROXY, which a visitor can set.
"""

import os
import socket
import sys

HOST = "127.0.0.1"
PORT = 8080
TLS = False
PATH = ""

TIMEOUT_SECONDS = 30
RELAYED_VARIABLES = ("ACCEPT_ENCODING", "IF_MODIFIED_SINCE", "IF_NONE_MATCH", "ORIGIN")
# These belong to one connection, or to the web server.
DROPPED_HEADERS = (b"connection", b"date", b"keep-alive", b"server", b"transfer-encoding")
PATH_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/")
QUERY_BYTES = frozenset(range(0x21, 0x7F)) - frozenset(b"#")
HEADER_BYTES = frozenset(range(0x20, 0x7F))


def variable(name: str, allowed: "frozenset[int]" = HEADER_BYTES) -> str:
    """Percent-encode all but the allowed bytes, so that no value can break out of its line."""
    value = os.environb.get(name.encode(), b"")
    return "".join(chr(byte) if byte in allowed else f"%{byte:02X}" for byte in value)


def request(method: str) -> bytes:
    is_secure = variable("HTTPS").lower() in ("on", "1") or variable("REQUEST_SCHEME") == "https"
    headers = {
        "Host": f"[{HOST}]:{PORT}" if ":" in HOST else f"{HOST}:{PORT}",
        "X-Forwarded-For": variable("REMOTE_ADDR"),
        "X-Forwarded-Proto": "https" if is_secure else "http",
        "X-Forwarded-Host": variable("HTTP_HOST")
        or f"{variable('SERVER_NAME') or 'localhost'}:{variable('SERVER_PORT') or 80}",
        "X-Forwarded-Prefix": variable("SCRIPT_NAME", PATH_BYTES),
    }
    for name in RELAYED_VARIABLES:
        headers[name.replace("_", "-")] = variable(f"HTTP_{name}")
    path, query = variable("PATH_INFO", PATH_BYTES), variable("QUERY_STRING", QUERY_BYTES)
    lines = [f"{method} {PATH}/{path.lstrip('/')}{'?' * bool(query)}{query} HTTP/1.0"]
    lines += [f"{name}: {value}" for name, value in headers.items() if value]
    return "\r\n".join([*lines, "", ""]).encode()


def connect() -> socket.socket:
    # A host given as bytes spares the import of the IDNA codec.
    connection = socket.create_connection((HOST.encode(), PORT), TIMEOUT_SECONDS)  # type: ignore[arg-type]
    if not TLS:
        return connection
    import ssl

    return ssl.create_default_context().wrap_socket(connection, server_hostname=HOST)


def answer_alone(method: str, status: str, header: str, message: str) -> None:
    from html import escape
    from urllib.parse import parse_qs

    arguments = parse_qs(variable("QUERY_STRING", QUERY_BYTES))
    query = " ".join(text for name in ("hoogle", "q", "scope") for text in arguments.get(name, []))
    page = f"""<!DOCTYPE html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{status}</title>
<form role="search" action="{variable("SCRIPT_NAME", PATH_BYTES)}/">
<input name="q" dir="auto" value="{escape(query)}" aria-label="Search by name, type or words">
<button>Search</button>
</form>
<main><h1>{status}</h1><p>{message}</p></main>
</html>
"""
    head = f"Status: {status}\r\nContent-Type: text/html; charset=utf-8\r\n{header}\r\n\r\n"
    sys.stdout.buffer.write((head if method == "HEAD" else head + page).encode())


def main() -> None:
    method = variable("REQUEST_METHOD") or "GET"
    if method not in ("GET", "HEAD"):
        answer_alone(method, "405 Method Not Allowed", "Allow: GET, HEAD", "Use GET or HEAD.")
        return
    try:
        connection = connect()
        connection.sendall(request(method))
        reply = connection.makefile("rb")
        version, _, status = reply.readline(1000).partition(b" ")
        if not version.startswith(b"HTTP/"):
            raise OSError("the reply is not HTTP")
        head = [b"Status: " + status]
        while (line := reply.readline(65536)).strip():
            if line.partition(b":")[0].lower() not in DROPPED_HEADERS:
                head.append(line)
    except OSError as error:
        print(f"hayoo.cgi: no answer from {HOST} port {PORT}: {error}", file=sys.stderr)
        message = (
            "The search server is not answering. Please try again in a moment. "
            "If this is your site, start it with <code>hayoo serve</code>."
        )
        answer_alone(method, "503 Service Unavailable", "Retry-After: 10", message)
        return
    sys.stdout.buffer.write(b"".join(head) + b"\r\n")
    while method != "HEAD" and (chunk := reply.read(65536)):
        sys.stdout.buffer.write(chunk)


if __name__ == "__main__":
    main()
