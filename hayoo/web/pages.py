"""The pages that people read."""

from flask import Blueprint, Response, render_template, request

from hayoo.errors import QueryError
from hayoo.web.api import hoogle_query
from hayoo.web.context import docs_root, service
from hayoo.web.service import whole_number

pages = Blueprint("pages", __name__)


@pages.get("/")
def search() -> Response | tuple[str, int]:
    text = hoogle_query(request.args.getlist)
    try:
        offset = whole_number("offset", request.args.get("offset", ""), 0)
        results = service().snapshot().search(text, offset, 20, docs_root())
    except QueryError as error:
        return render_template("search.html", query=text, error=error), 400
    return render_template("search.html", query=text, results=results), 200
