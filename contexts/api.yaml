# What is indexed of each entry, how it is cut into terms, and what a match weighs.
# Weights lie far enough apart that importance (ranking.yaml) orders hits only within a context.
contexts:
  - name: name
    xpath: name
    tokeniser: [fold-case]
    weight: 1000
    short_prefixes: 4
    substring_weight: 10

  - name: partial
    xpath: name
    tokeniser: [split: identifier, fold-case]
    weight: 30
    short_prefixes: 3

  - name: summary
    xpath: summary
    tokeniser: &english
      - split: words
      - fold-case
      - stop-words: english
      - stop-words: [from, its, how, which, i, do, does]
      - stem: english
      - truncate: 30
    scoring: bm25
    weight: 2

  - name: description
    xpath: doc
    tokeniser: *english
    scoring: bm25
    weight: 1
    preview: true

  - name: module
    xpath: module
    tokeniser: [fold-case]
    weight: 0.1

  - name: hierarchy
    xpath: module
    tokeniser: [split: '\.', fold-case]
    weight: 0.1

  - name: parent
    xpath: parent
    tokeniser: [fold-case]
    weight: 0.1

  - name: package
    xpath: package
    tokeniser: [fold-case]
    weight: 0.1

  - name: category
    xpath: category
    tokeniser: [split: words, fold-case]
    weight: 0.02

  - name: signature
    xpath: signature
    tokeniser: [type-spacing, fold-case, truncate: 250]
    weight: 0.05

  # Every word has the shape "a", so only "normalized:" and type queries search here.
  - name: normalized
    xpath: signature
    tokeniser: [type-shape, truncate: 250]
    weight: 0
