"""Every size limit, in one place. Each is well above anything in real documentation."""

PAGE_BYTES = 256 * 1024 * 1024
# For extracting one page.
PAGE_SECONDS = 180
PAGE_MEMORY_BYTES = 6 << 30
# Elements within elements. It is libxml2's own.
PAGE_NESTING = 2048
SHOWN_SOURCE_BYTES = 16 * 1024 * 1024
CONFIG_BYTES = 1024 * 1024
QUERY_CHARACTERS = 1000
QUERY_WORDS = 64
# Brackets within brackets, in a type or a query.
NESTING = 40
SIGNATURE_TOKENS = 5000
HITS_PER_PAGE = 500
# The furthest that paging reaches: offset plus limit.
RESULT_WINDOW = 10_000
# Signatures that one type query may try before it gives a partial answer.
TYPE_CANDIDATES = 6000
# Of processor time. A search that reaches it gives what it has, as a partial answer.
SEARCH_SECONDS = 0.5
# For one request of a search to one of Solr's nodes, and for all attempts at it.
SOLR_SECONDS, SOLR_TOTAL_SECONDS = 5, 12
# The same for a step of publishing.
SOLR_PUBLISH_SECONDS = 600
ARCHIVE_FILES = 1_000_000


def unpacked_bytes(archive_bytes: int) -> int:
    """Return the most that an archive may unpack to. Deflate reaches 1,000 to 1 only on a bomb."""
    return min(max(400 * archive_bytes, 32 << 20), 64 << 30)
