"""Makes a collection's configuration from the contexts. Terms come finished, parted by spaces."""

import io
from collections.abc import Mapping, Sequence
from typing import Any
from zipfile import ZipFile

from lxml import etree
from lxml.builder import E

from hayoo.index.config import Context
from hayoo.index.format import fields
from hayoo.index.format.citations import BESIDE_LINK
from hayoo.index.format.queries import K1, B
from hayoo.index.reduce.terms import context_fields
from hayoo.index.solr import layout
from hayoo.model.reader import Element

# Lucene refuses a document with a term of over 32 KB.
LONGEST_TERM = 8000
_SETTINGS = """<config>
  <luceneMatchVersion>10.0</luceneMatchVersion>
  <schemaFactory class="ClassicIndexSchemaFactory"/>
  <codecFactory class="solr.SchemaCodecFactory"/>
  <statsCache class="org.apache.solr.search.stats.ExactStatsCache"/>
  <updateHandler class="solr.DirectUpdateHandler2">
    <updateLog/>
    <autoCommit><maxTime>60000</maxTime><openSearcher>false</openSearcher></autoCommit>
  </updateHandler>
  <query>
    <maxBooleanClauses>${solr.max.booleanClauses:1024}</maxBooleanClauses>
    <filterCache size="64"/>
    <enableLazyFieldLoading>true</enableLazyFieldLoading>
  </query>
  <requestHandler name="/select" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="df">id</str>
      <str name="echoParams">none</str>
      <str name="shards.preference">replica.location:local</str>
      <bool name="distrib.singlePass">true</bool>
      <bool name="distrib.statsCache">false</bool>
    </lst>
  </requestHandler>
  <requestHandler name="/terms" class="solr.SearchHandler">
    <lst name="defaults">
      <str name="echoParams">none</str>
      <str name="shards.preference">replica.location:local</str>
      <bool name="terms">true</bool>
      <arr name="terms.fl"/>
    </lst>
    <arr name="components"><str>terms</str></arr>
  </requestHandler>
</config>"""


def configuration(
    contexts: Sequence[Context], filled: Mapping[str, int], definitions: int, width: int
) -> bytes:
    """Return a config set as a zip file. `width` is that of the vectors, or 0."""
    settings = etree.fromstring(_SETTINGS)
    counted = [fields.SCOPE, BESIDE_LINK, *(fields.terms_field(c.name) for c in contexts)]
    next(settings.iterfind(".//arr[@name='terms.fl']")).extend(E.str(name) for name in counted)
    schema = E.schema(E.uniqueKey(layout.ID), *_fixed_fields(width), name="hayoo", version="1.7")
    for name, detail in {BESIDE_LINK: "position", **context_fields(contexts)}.items():
        # The passages are a text index of their own, in the embedded engine.
        share = 1 if name == BESIDE_LINK else max(filled.get(name, 0), 1) / definitions
        schema.extend(_text_field(name, detail == "position", share if name in filled else None))
    archive = io.BytesIO()
    with ZipFile(archive, "w") as files:
        files.writestr("solrconfig.xml", etree.tostring(settings))
        files.writestr("schema.xml", etree.tostring(schema))
    return archive.getvalue()


def _element(tag: str, *children: Element, kind: str = "", **named: object) -> Element:
    written = {key: str(v).lower() if isinstance(v, bool) else str(v) for key, v in named.items()}
    return E(tag, *children, written | ({"class": f"solr.{kind}"} if kind else {}))


def _field(name: str, kind: str, **named: Any) -> Element:
    unused: dict[str, Any] = {"indexed": False, "stored": False, "docValues": False}
    return _element("field", name=name, type=kind, **(unused | named))


def _fixed_fields(width: int) -> list[Element]:
    kinds = {"string": "StrField", "int": "IntPointField", "long": "LongPointField"}
    kinds |= {"float": "FloatPointField", "binary": "BinaryField"}
    found = [_element("fieldType", name=name, kind=kind) for name, kind in kinds.items()]
    found += [
        _field("_version_", "long", docValues=True),
        _field(layout.ID, "string", indexed=True, docValues=True, required=True),
        _field(layout.IS_DEFINITION, "string", indexed=True),
        _field(layout.NUMBER, "int", indexed=True, docValues=True),
        _field(layout.ORDER, "long", docValues=True),
        _field(layout.RECORD, "string", stored=True),
        _field(layout.CONTENT, "binary", stored=True),
        _field(fields.SCOPE, "string", indexed=True, docValues=True, multiValued=True),
        *(_field(name, "float", docValues=True) for name in fields.WEIGHTS),
    ]
    if width:
        shape = {"vectorDimension": width + layout.LIFT_DIMENSIONS, "vectorEncoding": "BYTE"}
        shape |= {"similarityFunction": "dot_product"}
        found += [
            _element("fieldType", name="dense", kind="DenseVectorField", **shape),
            *(_field(name, "dense", indexed=True) for name in layout.VECTOR_FIELDS),
            _field(layout.LANGUAGE, "int", indexed=True),
            _field(layout.LIFT, "int", docValues=True),
        ]
    return found


def _text_field(name: str, has_positions: bool, share: float | None) -> list[Element]:
    """For BM25, `share` is that of the definitions that have the field."""
    analyzer = E.analyzer(
        _element("tokenizer", kind="SimplePatternSplitTokenizerFactory", pattern="[ ]"),
        _element("filter", kind="LengthFilterFactory", min=1, max=LONGEST_TERM),
    )
    kind = _element("fieldType", analyzer, name=name, kind="TextField", positionIncrementGap=1)
    if share is not None:
        # tantivy averages a field's length over all documents, and Lucene over those that have it.
        # With these constants, the two give the same scores.
        k1 = K1 * (1 - B) + K1 * B / share
        constants = E.float(str(k1), name="k1"), E.float(str(K1 * B / share / k1), name="b")
        kind.append(_element("similarity", *constants, kind="BM25SimilarityFactory"))
    detail = {"omitNorms": share is None, "omitTermFreqAndPositions": not has_positions}
    return [kind, _field(name, name, indexed=True, multiValued=True, **detail)]
