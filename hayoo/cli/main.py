"""The `hayoo` command. Each subcommand imports what it needs, so that searching starts quickly."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from hayoo import __version__
from hayoo.common.errors import HayooError, QueryError
from hayoo.index.format.store import default_index

_FROM_SOLR = "answer from what `hayoo index --solr URL` published"


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] in (["search"], ["show"]):
        words = [protect_query_word(word, "h") for word in words]
    parser = _parser()
    if "_ARGCOMPLETE" in os.environ:
        import_module("hayoo.cli.completion").complete_line(parser)
    options = parser.parse_args(words)
    module, _, function = options.run.partition(":")
    return guarded(lambda: getattr(import_module(f"hayoo.cli.{module}"), function)(options))


def protect_query_word(word: str, short_flags: str) -> str:
    """argparse takes `-lens` and `->` for flags, unless they hold a space."""
    is_flag = re.match(rf"--[a-z]|--$|-[{short_flags}]+\d*$|-[{short_flags}]=", word)
    return f" {word}" if word.startswith("-") and not is_flag else word


def guarded(command: Callable[[], object]) -> int:
    """Run a command, and turn its failure into a message and an exit code."""
    try:
        command()
        sys.stdout.flush()
    except HayooError as error:
        print(f"hayoo: {error}", file=sys.stderr)
        return 2 if isinstance(error, QueryError) else 1
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. This stops Python from flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(f"hayoo: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("hayoo: interrupted", file=sys.stderr)
        return 130
    return 0


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text) or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"give a whole number from {least} to {most}")
        return int(text)

    return read


def _share(text: str) -> float:
    found = re.fullmatch(r"\s*([0-9]*\.?[0-9]+)\s*(%?)\s*", text)
    if not found or (share := float(found[1]) / (100 if found[2] else 1)) > 1:
        raise argparse.ArgumentTypeError("give a share such as 10% or 0.1")
    return share


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="hayoo", description="Search API documentation.")
    parser.add_argument("--version", action="version", version=f"hayoo {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    chosen_index = default_index()

    def command(
        name: str, run: str, summary: str, uses_index: bool = True, under: object = None
    ) -> argparse.ArgumentParser:
        group = under if isinstance(under, argparse._SubParsersAction) else commands
        child: argparse.ArgumentParser = group.add_parser(name, help=summary, description=summary)
        child.set_defaults(run=run)
        if uses_index:
            about = "the index folder (default: $HAYOO_INDEX, the project's own, or the usual one)"
            child.add_argument("--index", metavar="DIR", default=chosen_index, help=about)
        return child

    init = command("init", "indexing:init", "give this project an index of its own", False)
    init.add_argument(
        "--index", metavar="DIR", help="build it here (default: $HAYOO_INDEX, if set)"
    )
    about = "docs to add beside the project's"
    init.add_argument("sources", nargs="*", metavar="SOURCE", help=about)
    _add_build_options(init)

    index = command("index", "indexing:index", "add or refresh sources; others stay")
    about = "a folder, project, archive, docset, Hoogle listing or URL (default: all known)"
    index.add_argument("sources", nargs="*", metavar="SOURCE", help=about)
    _add_build_options(index)

    add = command("search", "searching:search", "search by name, type or words").add_argument
    add("query", nargs="+", metavar="QUERY")
    add("--count", metavar="N", type=whole_number(0, 500), default=20, help="hits (default: 20)")
    add("--json", action="store_true", help="print what /api/search returns")
    add("--fields", metavar="A,B", default="", help="print JSON with only these keys of each hit")
    add("--explain", action="store_true", help="break down each score")
    about = "a line of docs under each hit (default: on a terminal)"
    add("--summary", action=argparse.BooleanOptionalAction, help=about)
    add("--brief", action="store_true", help="print the best hit as one plain line")
    add("--chars", metavar="N", type=whole_number(1, 10_000), help="its length (default: 160)")
    add("--sms", action="store_true", help="count that length as a text message does")

    add = command("show", "showing:show", "print an entry's docs and members").add_argument
    add("name", nargs="+", metavar="NAME", help="a name, qualified or not, or an address")
    add("--json", action="store_true", help="print what /api/entry returns")

    add = command("diff", "showing:diff", "compare two versions of a package").add_argument
    for name in ("package", "old", "new"):
        add(name, metavar=name.upper())
    add("--json", action="store_true", help="print what /api/diff returns")

    add = command("mcp", "agents:mcp", "serve a coding agent over stdio", False).add_argument
    add(
        "--index", metavar="DIR", help="(default: $HAYOO_INDEX, or the project's, built if need be)"
    )
    add("--solr", metavar="URL", help=_FROM_SOLR)

    about = "print the script that sets up a shell's completion"
    add = command("completion", "completion:script", about, False).add_argument
    add("shell", choices=("bash", "zsh", "fish"))

    serve = command("serve", "serving:serve", "run the query server")
    serve.add_argument("--host", default="127.0.0.1", help="(default: %(default)s)")
    serve.add_argument("--port", metavar="N", type=whole_number(0, 65535), default=8080)
    serve.add_argument("--workers", metavar="N", type=whole_number(1, 256), help="processes")
    serve.add_argument("--solr", metavar="URL", help=_FROM_SOLR)
    _add_web_options(serve)

    command("export", "searching:export", "print every entry as JSON Lines")

    add = command("status", "managing:status", "show the sources and what was skipped").add_argument
    add("--json", action="store_true")

    add = command("remove", "indexing:remove", "drop a source or a package").add_argument
    add("what", metavar="NAME", help="a source's name or location, a package, or LANGUAGE:PACKAGE")

    sitemap = command("sitemap", "managing:sitemap", "write a sitemap of a source's pages")
    sitemap.add_argument("source", metavar="SOURCE")
    sitemap.add_argument("--output", metavar="FILE", help="(default: standard output)")
    _add_source_options(sitemap)

    add = command("inspect", "inspecting:inspect", "show each step on a page", False).add_argument
    add("page", metavar="PAGE")
    add("--config", metavar="FILE", help="YAML with transforms of your own")

    cgi = commands.add_parser("cgi", help="set up the CGI client").add_subparsers(
        required=True, metavar="install"
    )
    install = command("install", "serving:install_cgi", "write DIR/hayoo.cgi", False, cgi)
    install.add_argument("--index", metavar="DIR", help="the index folder that --direct opens")
    install.add_argument("folder", metavar="DIR")
    mode = install.add_mutually_exclusive_group()
    about = "the query server (default: %(default)s)"
    mode.add_argument("--server", metavar="URL", default="http://127.0.0.1:8080", help=about)
    mode.add_argument("--direct", action="store_true", help="open the index, with no server")
    _add_web_options(install)
    return parser


def _add_build_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--installed", action="store_true", help="the packages that ghc-pkg lists")
    add("--name", help="call these sources NAME, and search them alone with set:NAME")
    _add_source_options(parser)
    about = "the interpreter or environment whose packages a Python project uses"
    add("--python", metavar="PATH", type=os.path.abspath, help=about)
    about = "keep each version of a package, and those that a project has moved on from"
    add("--keep-versions", action=argparse.BooleanOptionalAction, help=about)
    about = "answer questions by their meaning too, with a sentence model (needs hayoo[meaning])"
    add("--meaning", action=argparse.BooleanOptionalAction, help=about)
    about = "the same, with this ONNX model from a folder or from the Hugging Face hub"
    add("--model", metavar="NAME", dest="meaning", help=about)
    add("--build", action="store_true", help="run a project's own build, such as cargo doc")
    add("--watch", action="store_true", help="keep running, and follow changes to local sources")
    add("--config", metavar="FILE", help="YAML with sources, contexts, transforms or ranking")
    about = "let pages go even where their loss looks like a failure"
    add("--allow-loss", action="store_true", help=about)
    about = "refuse to lose more than this share of the entries, such as 10%%"
    add("--max-shrink", metavar="SHARE", type=_share, help=about)
    add("--scheduler", metavar="ADDRESS", help="build on this Dask cluster, with shared storage")
    add("--jobs", metavar="N", type=whole_number(1, 1024), help="processes (default: all cores)")
    add = parser.add_argument_group("publishing to SolrCloud").add_argument
    add("--solr", metavar="URL", help="such as http://host:8983/solr/NAME; commas part several")
    add("--shards", metavar="N", type=whole_number(1, 1024), help="(default: as before, or 1)")
    about = "of each shard (default: as before, or 1)"
    add("--replicas", metavar="M", type=whole_number(1, 64), help=about)


def _add_source_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base-url", metavar="URL", help="where the pages are published")
    about = "index guides, PDF and text too, in sources that have API entries"
    parser.add_argument("--prose", action=argparse.BooleanOptionalAction, help=about)
    add = parser.add_argument_group("crawling").add_argument
    add("--scope", metavar="URL", action="append", help="stay under these (default: the start)")
    add("--include", metavar="REGEX", action="append", help="fetch only pages that match")
    add("--exclude", metavar="REGEX", action="append", help="fetch no page that matches")
    add("--sitemap", metavar="URL", action="append", dest="sitemaps", help="start from it too")
    add("--depth", metavar="N", type=int, help="links from the start (default: 20)")
    add("--max-pages", metavar="N", type=int, help="(default: 500000)")
    add("--delay", metavar="SECONDS", type=float, help="between requests, for a host of your own")
    add("--per-host", metavar="N", type=int, help="requests at a time (default: 1)")
    add("--timeout", metavar="SECONDS", type=float, help="the longest silence (default: 30)")
    about = "share the crawl through postgresql://... (password: PGPASSWORD or ~/.pgpass)"
    add("--frontier", metavar="URL", help=about)


def _add_web_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "let pages from this origin, or * for any, call the API"
    add("--allow-origin", metavar="ORIGIN", action="append", default=[], help=about)
    add("--theme", metavar="DIR", default="", help="your own title, logo, CSS and templates")
    add("--request-log", metavar="FILE", default="", help="log every request here")
    add("--miss-log", metavar="FILE", default="", help="log the queries with no hits here")
