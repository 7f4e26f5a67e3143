"""The tools. An agent reads their docstrings, so those are written for it."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from hayoo import __version__
from hayoo.agents.budget import LEAST_TOKENS, MOST_TOKENS, USUAL_TOKENS, part_of
from hayoo.agents.replies import Replies
from hayoo.agents.staleness import Staleness
from hayoo.answers.snapshot import Snapshot
from hayoo.common.errors import HayooError, IndexUnavailableError
from hayoo.index.format.integrity import blaming_damage

_INSTRUCTIONS = (
    "API documentation for the exact versions that this project has installed. Trust it over your "
    "memory. Use `search` to find a function, `show` to read it, and `check` on the names in code "
    "that you are about to write."
)
_MOST_NAMES = 100
Tokens = Annotated[int, Field(ge=LEAST_TOKENS, le=MOST_TOKENS, description="The reply's budget")]
Part = Annotated[int, Field(ge=1, description="Which part of a reply that was cut")]
# Gives the snapshot to answer from, and the URL that local pages lie under.
Opener = Callable[[], Awaitable[tuple[Snapshot, str | None]]]


def make_server(
    opened: Opener, on_unavailable: Callable[[IndexUnavailableError], str] = str
) -> MCPServer:
    """`on_unavailable` gives what a client may be told of an index that does not answer."""
    # The tools never change, so a client has nothing to subscribe to.
    server: MCPServer = MCPServer(
        "hayoo",
        instructions=_INSTRUCTIONS,
        version=__version__,
        log_level=None,
        subscriptions=False,
    )
    harmless = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    tool, staleness = server.tool(annotations=harmless, structured_output=False), Staleness()

    async def reply(write: Callable[[Replies], str], part: int, tokens: int) -> str:
        notice = ""
        try:
            snapshot, docs_root = await opened()
            generation = snapshot.generation
            notice = staleness.notice(generation.folder)
            with blaming_damage(generation.index, generation.folder):
                return part_of(write(Replies(snapshot, docs_root)), part, tokens, notice)
        except HayooError as error:
            said = on_unavailable(error) if isinstance(error, IndexUnavailableError) else str(error)
            raise ToolError(part_of(said, 1, tokens, notice)) from error

    @tool
    async def search(
        query: str,
        limit: Annotated[int, Field(ge=1, le=100)] = 10,
        part: Part = 1,
        tokens: Tokens = USUAL_TOKENS,
    ) -> str:
        """Find functions, types and guides when you do not know the exact name.

        The query is a name or its start (`read_cs`), a type (`str -> bytes`), or a question in
        plain words (`how do I parse a date`). Narrow it with `+package`, `+package-1.2`,
        `language:rust` or `kind:class`. Each hit starts with its address, which `show` takes.
        """
        return await reply(lambda replies: replies.search(query, limit), part, tokens)

    @tool
    async def show(name: str, part: Part = 1, tokens: Tokens = USUAL_TOKENS) -> str:
        """Read one entry: its declaration, import line, docs, examples and deprecation.

        Give the name as code writes it (`pandas.DataFrame.merge`, `Vec::push`), or an address from
        another tool. Read an entry before you pass it arguments that you are unsure of.
        """
        return await reply(lambda replies: replies.show(name), part, tokens)

    @tool
    async def members(
        name: str, containing: str = "", part: Part = 1, tokens: Tokens = USUAL_TOKENS
    ) -> str:
        """List what a package, module or class has, a line each, the most used first.

        Inherited members follow under their bases. `containing` keeps only the names with that
        text in them, such as `to_`.
        """
        return await reply(lambda replies: replies.members(name, containing), part, tokens)

    @tool
    async def check(
        names: Annotated[list[str], Field(min_length=1, max_length=_MOST_NAMES)],
        part: Part = 1,
        tokens: Tokens = USUAL_TOKENS,
    ) -> str:
        """Say of each name whether it exists in the installed version, or is deprecated.

        A missing one comes with the nearest that exist. Give qualified names, such as
        `numpy.float_` or `pandas.DataFrame.append`, and check all that your code uses in one call.
        """
        return await reply(lambda replies: replies.check(names), part, tokens)

    @tool
    async def diff(
        package: str, old: str, new: str, part: Part = 1, tokens: Tokens = USUAL_TOKENS
    ) -> str:
        """List what was removed, changed, deprecated and added between two versions of a package.

        Use it for an upgrade. Both must be indexed: an error names those that are.
        """
        return await reply(lambda replies: replies.diff(package, old, new), part, tokens)

    return server
