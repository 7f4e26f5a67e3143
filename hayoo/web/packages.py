"""The pages that list packages and their modules."""

from flask import Blueprint, abort, redirect, render_template, request
from werkzeug import Response as BaseResponse

from hayoo.web.context import docs_root, service

packages = Blueprint("packages", __name__)

_INDEXES = ("index.html", "package-summary.html")


@packages.get("/docs/")
def docs_index() -> BaseResponse:
    # Relative, because some proxies put the mount path before an absolute one a second time.
    return redirect("../packages")


@packages.get("/packages")
def all_packages() -> str:
    current = {
        (s.package, s.language): s for s in service().snapshot().generation.sites if s.is_current
    }
    sites = sorted(current.values(), key=lambda site: site.package.lower())
    return render_template("packages.html", sites=sites)


@packages.get("/packages/<name>")
def package(name: str) -> str:
    snapshot = service().snapshot()
    generation, locator = snapshot.generation, snapshot.locator(docs_root())
    language = request.args.get("language")
    namesakes = (
        n for n, s in enumerate(generation.sites) if (s.package, s.language) == (name, language)
    )
    if (number := next(namesakes, generation.finder.named(name))) is None:
        abort(404, "No package of that name is indexed.")
    site = generation.site(number)
    # Where a module has a page for each item, its own has the shortest name or is the index.
    pages_of = sorted(
        (not module.file.endswith(_INDEXES), len(module.file), module.name, page)
        for page, module in enumerate(generation.modules)
        if module.name and module.file and generation.site(module.site)[:3] == site[:3]
    )
    modules = sorted({name: locator.page(page) for *_, name, page in reversed(pages_of)}.items())
    about = snapshot.search(f'package:"{site.package}" kind:package', 0, 20, docs_root())
    own = [hit for hit in about if hit.language == site.language]
    return render_template("package.html", site=site, modules=modules, about=own[:1])
