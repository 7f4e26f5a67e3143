"""The service and the URLs of the Flask request in hand."""

from urllib.parse import quote, urlencode

from flask import current_app, request

from hayoo.web.service import Service


def service() -> Service:
    found: Service = current_app.extensions["hayoo"]
    return found


def root() -> str:
    """Return the path that the application is mounted at, with a closing slash."""
    return f"{quote(request.script_root)}/"


def docs_root() -> str:
    return f"{root()}docs/"


def search_url(query: str, offset: int = 0) -> str:
    arguments = {"q": query, "offset": offset} if offset else {"q": query}
    return f"{root()}?{urlencode(arguments, errors='replace')}"


def package_url(package: str, language: str) -> str:
    """Name the language only where two have a package of this name."""
    is_shared = package in service().snapshot().generation.shared_names
    return (
        f"{root()}packages/{quote(package, safe='')}"
        + f"?{urlencode({'language': language})}" * is_shared
    )
