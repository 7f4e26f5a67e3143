"""The pages that people read."""

from flask import Blueprint, Response, render_template, request

from hayoo.errors import QueryError
from hayoo.web.api import hoogle_query, hoogle_reply
from hayoo.web.context import docs_root, number_argument, service

pages = Blueprint("pages", __name__)


@pages.route("/", methods=["GET", "POST"])
def search() -> Response | tuple[str, int]:
    if mode := request.args.get("mode"):
        return hoogle_reply(mode)
    text = hoogle_query()
    try:
        offset = number_argument("offset", 0)
        results = service().snapshot().search(text, offset, 20, docs_root())
    except QueryError as error:
        return render_template("search.html", query=text, error=error), 400
    return render_template("search.html", query=text, results=results), 200
