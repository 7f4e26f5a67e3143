"""The interface behind which all that is particular to one programming language lives."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Protocol

from hayoo.common.patterns import lazy
from hayoo.model.kinds import CONTAINERS

if TYPE_CHECKING:
    from hayoo.model.grammar import Grammar
    from hayoo.model.heading_parts import HeadingParts

_NAME_START, _NAME_END = lazy(r"(?<![\w$])"), lazy(r"(?![\w$.]|::)")


class Declared(Protocol):
    """What a language may read of an entry, during a build or during a search."""

    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def parent(self) -> str: ...
    @property
    def owner(self) -> str: ...
    @property
    def signature(self) -> str: ...
    @property
    def declaration(self) -> str: ...
    @property
    def fields(self) -> Mapping[str, str] | None: ...


class Language:
    """The defaults suit a language that writes `module.Type.member`, and has no parsed types."""

    # Other values that `language:` takes for it.
    short_names: Sequence[str] = ()
    # Where a type can be read in several languages, the lowest is tried first.
    precedence = 100
    # Hoogle's clients get this language unless they name another, and the page does not label it.
    is_assumed = False

    # Whose order its versions follow, as `univers` calls it. With none, they go by their numbers.
    version_scheme = ""

    # Each is `.`, `::` or `#`.
    module_separator = member_separator = "."
    # If so, a method is `Module.method`, and its class is no part of its name.
    members_belong_to_module = False
    # The kinds of type that are written as a module is, and that no module shares a name with.
    scope_kinds: Sequence[str] = ()
    # If so, `BL.pack` may mean `ByteString.Lazy.pack`.
    qualifies_by_initials = False

    # For reading pasted code: `fn` and `pub` in `pub fn f(x)`, `!` in `f!()`, `operator`, `new`.
    function_keywords: Sequence[str] = ()
    function_modifiers: Sequence[str] = ()
    macro_suffix = operator_keyword = constructor_keyword = ""
    # A pattern for the start of a type or a pasted heading that has no arrow to show it is one:
    # `func(string) int`. Its grammar is given the whole. A group called `name` is searched too.
    signature_pattern = ""
    # The kinds that its other keywords stand for, as in the query `const:MAX`.
    keyword_kinds: Mapping[str, str] = {}
    # The names under which its docs describe each operator.
    operator_names: Mapping[str, str] = {}

    module_keyword = "module"
    # What the page highlights before a name and within a type, and a pattern for the tokens.
    keywords: Sequence[str] = ("class", "type")
    type_keywords: Sequence[str] = ()
    token = r"[\w$]+|[-=]>|\S"

    # The lines that import a `{name}` from a `{module}`, and a whole `{module}`.
    name_import = module_import = ""
    # What these modules hold needs no import. Those are the language's built-ins.
    always_imported: Sequence[str] = ()

    # Patterns for the lines in examples that give a `name` to a `target`: a module, a type, or a
    # function whose result it is. A group called `module` goes before the target.
    alias_patterns: Sequence[str] = ()

    # A pattern for each use of a function in an example, with its `name` and perhaps its `owner`.
    call_pattern = r"(?:\b(?P<owner>\w++)(?:\.|::|->)|(?P<dot>\.)|\b)(?P<name>[^\W\d]\w*+)!?\("
    # If it has any, a class is called as a function is, and these methods take the arguments.
    constructor_names: Sequence[str] = ()

    # What it calls the types that most languages have. `languages.COMMON_TYPES` lists the keys.
    common_types: Mapping[str, str] = {}

    # If so, its docs have one page for each module, named after it. That page prints the module's
    # re-exports again, and its source links name a file but no line.
    has_module_pages = False

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def grammar(self) -> "Grammar | None":
        """The class `Types` in its folder's `grammar.py`. A search by name never imports that."""
        module = self._in_folder("grammar")
        return module.Types() if module else None

    @cached_property
    def spell(self) -> "Callable[[HeadingParts], str] | None":
        """The function in its folder's `spelling.py`, which puts a page's heading together."""
        module = self._in_folder("spelling")
        return module.spell if module else None

    @property
    def folder(self) -> str | None:
        """The folder of the package whose `__init__.py` defines it, if it is defined in one."""
        return next(iter(vars(sys.modules[type(self).__module__]).get("__path__", ())), None)

    def _in_folder(self, name: str) -> ModuleType | None:
        """A plugin's files are its own affair. It sets `grammar` itself."""
        home = type(self).__module__
        is_there = home.startswith("hayoo.") and os.path.exists(f"{self.folder}/{name}.py")
        return import_module(f"{home}.{name}") if is_there else None

    def folder_names(self, package: str) -> Sequence[str]:
        """Return what its tools call a package in the name of a folder, before the version."""
        return (package,)

    def local_name(self, module: str) -> str:
        """Return what code calls an imported module, if that may not be the end of its path."""
        return ""

    def qualified_name(self, entry: Declared, module: str) -> str:
        name = entry.name
        if entry.parent and not self.members_belong_to_module:
            separator = self.member_separator if entry.signature else self.module_separator
            name = f"{entry.parent}{separator}{name}"
        return f"{module}{self.module_separator}{name}" if module else name

    def member_kind(self, entry: Declared, type_name: str) -> str:
        """Return the kind of an entry whose module has turned out to be one of `scope_kinds`."""
        return entry.kind

    def type_and_member(self, path: str) -> tuple[str, str] | None:
        """Read a path that does not call its type by the docs' name for it: `<[T]>::sort`."""
        return None

    def declaration(self, entry: Declared) -> str:
        """Return the whole heading of any entry."""
        if entry.declaration:
            return entry.declaration
        if entry.kind in CONTAINERS:
            return f"{self.module_keyword if entry.kind == 'module' else entry.kind} {entry.name}"
        return self.value_declaration(entry)

    def value_declaration(self, entry: Declared) -> str:
        """Return the whole heading of a function or a value, whose signature may be only a type."""
        return entry.signature or entry.name

    def name_start(self, entry: Declared, declaration: str) -> int:
        """Find the name in its declaration. Return -1 if it is not there, as in `new Shelf()`."""
        name, whole = entry.name, []
        # A pattern for each name would take longer to compile than all else in a list of members.
        start = first = declaration.find(name)
        while start >= 0:
            end = start + len(name)
            if _NAME_START.match(declaration, start) and _NAME_END.match(declaration, end):
                # In `static Builder builder()` and `Path Path(...)`, a type may come first.
                if declaration.startswith(("(", " ("), end):
                    return start
                whole.append(start)
            start = declaration.find(name, start + 1)
        return whole[0] if whole else first

    def import_line(self, entry: Declared, module: str) -> str:
        if module in self.always_imported:
            return ""
        outermost = (entry.parent or entry.name).partition(".")[0]
        line = self.module_import if entry.kind == "module" else self.name_import
        return line.format(module=module, name=outermost)

    def anchor_without_scripts(self, anchor: str) -> str:
        """Return the id that stands for an anchor which only its page's scripts understand."""
        return anchor

    def other_anchor(self, anchor: str) -> tuple[str, str] | None:
        """If its generator may write this anchor in place of another, return the name and that."""
        return None

    def name_at(self, anchor: str) -> str:
        """Return the name that an anchor stands for, if its anchors are no plain paths."""
        return ""

    def comparable(self, heading: str) -> str:
        """Leave out of a heading whatever differs between two pages that show one definition."""
        return heading

    def is_unusable(self, entry: Declared) -> bool:
        """Say whether an entry is as good as deprecated, though its docs do not say so."""
        return False

    def is_override(self, entry: Declared, doc: str) -> bool:
        """Say whether an entry only restates a method of one of its type's bases."""
        return False

    def is_for_implementers(self, entry: Declared) -> bool:
        """Say whether an entry is for subclasses to define or use, and not for callers."""
        return False

    def same_types(self, declaration: str) -> str:
        """Return a text that stays the same when a release only respells a declaration."""
        return "".join(declaration.split())
