"""Type trees, their parsers and their matching. Knows nothing of pages or indexes."""
