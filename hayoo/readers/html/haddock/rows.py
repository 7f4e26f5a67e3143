"""Joins a signature that Haddock spread over one row for each argument."""

from hayoo.model.reader import Element
from hayoo.readers.html.steps import Step
from hayoo.readers.trees import add, append_text, plain_text


class JoinSignature(Step, tag="join-signature", frozen=True):
    """Move each `<argument>` into the declaration before it.

    The `<argument-doc>` texts become a list in a `<doc>` after that declaration.
    """

    def apply(self, tree: Element) -> Element:
        head = listing = None
        for argument in list(tree.iterchildren("argument")):
            previous = argument.getprevious()
            if previous is not None and previous is not listing and previous is not head:
                head, listing = previous, None
            if head is None:
                continue
            label = plain_text(argument)
            append_text(head, f" {argument.text or ''}")
            head.extend(argument)
            note = argument.getnext()
            tree.remove(argument)
            if note is None or note.tag != "argument-doc":
                continue
            if not plain_text(note):
                tree.remove(note)
                continue
            if listing is None:
                listing = tree.makeelement("doc", role="arguments")
                add(listing, "dl")
                head.addnext(listing)
            add(add(listing[0], "dt"), "code", without_arrow(label))
            note.tag = "dd"
            listing[0].append(note)
        return tree


def without_arrow(row: str) -> str:
    """Strip the `::`, `=>` or `->` that opens an argument's row."""
    first, _, rest = row.partition(" ")
    return rest if first in ("::", "=>", "->", "∷", "⇒", "→") else row
