import gzip
import io

import brotli
import pytest
import zstandard
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter
from website import entries, sample_pages

import hayoo
from hayoo.sources.codings import decoded
from hayoo.sources.fetched import seconds_of


def capture(path, encode, **headers):
    fields = [("Content-Type", "text/html")]
    fields += [(name.replace("_", "-"), value) for name, value in headers.items()]
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for address, page in sample_pages().items():
            reply = StatusAndHeaders("200 OK", fields, protocol="HTTP/1.1")
            url, body = f"https://docs.example.org{address}", io.BytesIO(encode(page))
            writer.write_record(
                writer.create_warc_record(url, "response", body, http_headers=reply)
            )
    return path


def quick_brotli(page):
    return brotli.compress(page, quality=1)


def in_two_frames(page):
    return zstandard.compress(page[:50]) + zstandard.compress(page[50:])


def chunked(page):
    body = quick_brotli(page)
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (body[:9], body[9:], b""))


@pytest.mark.parametrize(
    ("encode", "headers"),
    [
        (quick_brotli, {"Content_Encoding": "br"}),
        (chunked, {"content_encoding": "BR", "Transfer_Encoding": "chunked"}),
        (in_two_frames, {"Content_Encoding": "zstd"}),
        (gzip.compress, {"Content_Encoding": "gzip"}),
        (bytes, {"Content_Encoding": "br"}),
        (bytes, {"Content_Encoding": "zstd"}),
        (bytes, {"Last_Modified": "Sat, 01 Jan 56000 00:00:00 GMT"}),
    ],
)
def test_a_capture_gives_the_entries_of_the_folder(tmp_path, sample_index, encode, headers):
    hayoo.build(capture(tmp_path / "site.warc", encode, **headers), tmp_path / "index")
    assert entries(tmp_path / "index") == entries(sample_index)


@pytest.mark.parametrize(("coding", "encode"), [("br", quick_brotli), ("zstd", zstandard.compress)])
def test_a_damaged_body_is_counted_and_a_bomb_is_bounded(tmp_path, coding, encode):
    def damage_one(page):
        return encode(page)[: -200 if b'id="v:unpack"' in page else None]

    warc = capture(tmp_path / "site.warc", damage_one, Content_Encoding=coding)
    assert hayoo.build(warc, tmp_path / "index").skipped["captured reply that is damaged"]
    assert decoded(encode(bytes(20 << 20)), coding, 1000) == bytes(1000)


@pytest.mark.parametrize("year", ["56000", "9999", "1601", "9" * 30, "9" * 5000, "-5", "soon"])
def test_an_absurd_date_is_no_date(year):
    assert seconds_of(f"Sat, 01 Jan {year} 00:00:00 GMT") == 0
    assert seconds_of("Sat, 01 Jan 2000 00:00:00 GMT") == 946_684_800
