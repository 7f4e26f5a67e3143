"""The kinds of entry that shared code treats apart from the rest."""

# The language of a chain, and of a site, that has no API. Its sections have a human language.
PROSE = "prose"
# The kind of an entry that is a part of a guide.
SECTION = "section"
CONTAINERS = ("module", "package")
