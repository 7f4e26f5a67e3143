# What is indexed of each section of prose. The weights lie below those of a name in api.yaml,
# so that an API entry outranks a section that only mentions it.
contexts:
  - name: title
    entries: prose
    xpath: parent
    tokeniser: &by-language
      - normalise
      - split: words
      - fold-case
      - bigrams
      - stop-words: auto
      - stem: auto
      # Words whose own first letters look like a prefix.
      - arabic-prefixes: [الله, ألف, ألمانيا, إلغاء, التزام, آلية, إلكتروني, إلكترونية, بيانات, برنامج, برامج,
                          برمجة, برمجيات, بريد, بداية, بروتوكول, بيئة, بناء, بنية, بطاقة, بوابة, بديل, بسيط,
                          كتاب, كتابة, كلمة, كلمات, كامل, كبير, كثير, كتلة, فهرس, فراغ, فعال, فريق, فقرة,
                          لوحة, لغات, لينكس, لائحة, لاسلكي, واجهة, واجهات, وحدة, وحدات, وظيفة, وثيقة, وثائق,
                          وصول, وسيط, وسائط, وكيل, واحد]
      - truncate: 30
    scoring: bm25
    weight: 0.5

  - name: headings
    entries: prose
    xpath: name
    tokeniser: *by-language
    scoring: bm25
    weight: 2

  - name: keywords
    entries: prose
    xpath: keywords
    tokeniser: *by-language
    scoring: bm25
    weight: 1

  - name: content
    entries: prose
    xpath: doc
    tokeniser: *by-language
    scoring: bm25
    weight: 1
    preview: true

  # Every word unstemmed: for exact forms, phrases with stop words, and typing without accents.
  - name: raw
    entries: prose
    xpath: text
    tokeniser: [normalise, split: words, fold-case, strip-accents, bigrams, truncate: 30]
    scoring: bm25
    weight: 0.1
