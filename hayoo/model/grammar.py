"""The interface through which a language's signatures become type trees, and those trees.

A tree is made of plain lists, which load from JSON with no conversion. A term is
`[head, *arguments]`. A negative head is a variable, and any other head is a constructor. Functions,
lists and tuples are ordinary constructors, so `List<T>` is `[1, [-1]]` if `List` has the number 1.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from hayoo.model.language import Declared

if TYPE_CHECKING:
    from hayoo.model.entry import Base

Term = Sequence[Any]
# What an entry's heading gives to the type index.
Role = Literal["value", "class", "synonym"]

# The arrow has this number in every numbering of constructors.
FUNCTION = 0
# The head of `_`, which fits anything.
WILDCARD = -(10**9)
# In a signature, these variables stand for the type arguments that it leaves out.
LEFT_OUT = range(-200, -300, -1)
# These stand for each `_` or `{..}`.
ANONYMOUS = range(-300, -400, -1)
# These stand where the docs give no type.
UNTYPED = range(-499, -400)
# The name of the constraint `[BOUND, bound, subject]`, which holds for a subtype of the bound.
BOUND = "<:"
# The name of a reference that may be of any kind, or none.
ANY_REFERENCE = "&?"


class Scheme(NamedTuple):
    """A whole signature: `context => arguments -> result`."""

    context: Sequence[Term]
    arguments: Sequence[Term]
    result: Term


class Constructor(NamedTuple):
    """A type or class name as written, with the target of its link if it has one."""

    name: str
    link: str = ""


class Signature(NamedTuple):
    """A parsed scheme. Head `i` is `constructors[i]`, and head `-1 - i` is `variables[i]`."""

    scheme: Scheme
    constructors: list[Constructor]
    variables: list[str]


class Heading(NamedTuple):
    """An entry's signature or declaration, and what the page says around it."""

    text: str
    name: str = ""
    kind: str = ""
    module: str = ""
    parent: str = ""
    owner: str = ""
    # From offsets in `text` to link targets.
    links: Mapping[int, str] = {}
    # As in `Entry`.
    hidden: Sequence[str] = ()
    bases: Sequence["Base"] = ()


class Lineage(NamedTuple):
    """What an entry tells of which types may stand for which."""

    # In each, the one argument is a subtype of the result, if the context holds.
    supertypes: Sequence[Signature] = ()
    # Any type that has its members is a subtype of it.
    is_protocol: bool = False
    # The names and signatures of those of its members that have no entries.
    members: Sequence[tuple[str, Signature]] = ()


class TypeSyntaxError(ValueError):
    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


class Wrapper(NamedTuple):
    """A type that results often come in, such as `Optional`."""

    name: str
    # Which of its arguments is the result: 0 for the first, and -1 for the last.
    position: int = 0
    # It always takes the type of an error too.
    takes_error: bool = False
    # A signature may give it without naming it, as a variable with a constraint.
    may_be_unnamed: bool = False


class Call(NamedTuple):
    """One part of a composition."""

    heading: Heading
    # What stands before its name unless it is a method, such as `Files.` or `new `.
    prefix: str
    # Their names. An empty one stands for the result of the call before.
    arguments: Sequence[str]


# Source code, with the position of a call in place of its function's name.
Code = list[str | int]


class Grammar:
    """A language needs `heading` and `query`. The rest suits most languages as it is."""

    wrappers: Sequence[Wrapper] = ()
    # How a type is written with its arguments.
    application = "{name}<{arguments}>"
    # If so, `Vec<T>` and `Vec<T, A>` are one type.
    may_omit_arguments = False
    # If so, a function's last argument and its result together may be read as a result.
    is_curried = False
    # If so, a heading's text is all that is parsed, and equal texts are parsed only once.
    needs_only_text = False
    # If so, an alias in the docs outranks one that the ranking lists under `alike`.
    prefers_documented_aliases = False
    # If so, `lineage` is asked of every entry.
    has_subtypes = False
    # Constructors of one argument, such as `&`, that fit each other and the bare type at a cost.
    references: Sequence[str] = ()
    # The modules of classes whose instances the compiler makes, so that no list has them all.
    compiler_solved: Sequence[str] = ()

    def heading(self, heading: Heading) -> list[Signature]:
        """Return a signature for each way to call an entry, or none if it has no types."""
        raise NotImplementedError

    def query(self, text: str) -> Signature:
        """Parse a type as a user writes it. It may be half typed."""
        raise NotImplementedError

    def alias(self, heading: Heading) -> list[Signature]:
        """Parse `type Pair<T> = (T, T)`. The one argument is the head, and the result the body."""
        return []

    def lineage(self, heading: Heading) -> Lineage:
        return Lineage()

    def role(self, entry: Declared) -> Role | None:
        if entry.signature:
            return "value"
        # An associated type has a different meaning in each implementation.
        return "synonym" if "=" in entry.declaration and not entry.parent else None

    def declared_name(self, name: str, module: str, exporters: Sequence[str]) -> str:
        """Return what the type index calls a type that `module` declares."""
        return name

    def written_name(self, name: str) -> str:
        """Undo `declared_name`, for showing a type."""
        return name

    def used_name(self, written: str, link: str) -> tuple[str, str]:
        """Return the name of a type in a signature, and the module that it seems to be from."""
        module, _, name = written.rpartition(".")
        return name if written[0].isalpha() else written, module

    def is_unusual(self, query: str) -> bool:
        """Say whether a query parses, though nobody would write it so in this language."""
        return False

    def looks_like_type(self, variable: str) -> bool:
        """Say whether a query's variable may be a type's name that lacks its capital."""
        return False

    def is_partial(self, name: str, signature: str, doc: str) -> bool:
        """Say whether a function may fail, or do harm, for some arguments of the right types."""
        return False

    def may_be_composed(self, name: str, signature: str) -> bool:
        return not name.startswith("__")

    def program(self, calls: Sequence[Call], parameters: Sequence[str]) -> Code:
        code: Code = []
        for position, call in enumerate(calls):
            arguments: list[Code] = [[name] if name else code for name in call.arguments]
            code = self.applied(call, position, arguments)
        return code

    def applied(self, call: Call, position: int, arguments: list[Code]) -> Code:
        is_method, is_called = self.call_style(call.heading)
        start = [*arguments.pop(0), "."] if is_method else [call.prefix]
        listed = [piece for argument in arguments for piece in (", ", *argument)][1:]
        return [*start, position, *(["(", *listed, ")"] if is_called else [])]

    def call_style(self, heading: Heading) -> tuple[bool, bool]:
        """Say whether an entry's first argument is its receiver, and whether it takes brackets."""
        return False, True

    def show(self, term: Term, name_of: Callable[[Any], str]) -> str:
        head = self.written_name(name_of(term[0]))
        arguments = [self.show(argument, name_of) for argument in term[1:]]
        if not arguments:
            return head
        if term[0] == FUNCTION:
            return f"({' -> '.join(arguments)})"
        listed = ", ".join(arguments)
        if head == "[]" or head.startswith("(,"):
            return f"{head[0]}{listed}{head[-1]}"
        return self.application.format(name=head, arguments=listed)


def juxtaposed(function: Code, arguments: list[Code]) -> Code:
    """Write `f (g x) y`."""
    for argument in arguments:
        function = [*function, *([" (", *argument, ")"] if len(argument) > 1 else [" ", *argument])]
    return function
