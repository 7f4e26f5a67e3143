<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ title[:16] }}</ShortName>
  <Description>Search {{ title }} by name, type or words</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image>{{ origin }}{{ asset(logo) }}</Image>
  <Url type="text/html" template="{{ origin }}{{ root() }}?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" template="{{ origin }}{{ root() }}?mode=suggest&amp;q={searchTerms}"/>
</OpenSearchDescription>
