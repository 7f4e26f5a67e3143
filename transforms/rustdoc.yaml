# rustdoc. Each item has a page of its own, and each crate is a package.
name: rustdoc
language: rust
always_utf8: true
# Markdown files that rustdoc renders have the bare class `rustdoc`, and are prose.
# The page at an item's private path is a redirect that does not name its generator.
recognise: >-
  (head/meta[@name = 'generator' and @content = 'rustdoc'] and starts-with(body/@class, 'rustdoc '))
  or (head/title = 'Redirection' and head/meta[@http-equiv = 'refresh']
  and starts-with(body/script, 'location.replace('))
skip: ["*.rs.html", static.files/**, trait.impl/**, type.impl/**]
definitions: >-
  boolean(descendant::*/@id[starts-with(., 'tymethod.') or starts-with(., 'variant.')
  or starts-with(., 'structfield.')][1]
  or descendant::div[@id = 'implementations-list']/descendant::*[starts-with(@id, 'method.')][1])

# These sections come last, and are most of a page. A heading in the docs has no class.
cut:
  - {start: '<h2 id="foreign-impls" class', end: </main>}
  - {start: '<h2 id="implementors" class', end: </main>}
  - {start: '<h2 id="synthetic-implementations" class', end: </main>}
  - {start: '<h2 id="blanket-implementations" class', end: </main>}
  - {start: '<div class="sidebar-elems">', end: </nav>}

steps:
  - step: rename
    tags:
      item: descendant::section[@id = 'main-content' or @id = 'main']

  - step: drop
    select:
      # Methods from Deref: in a toggle of their own, or in older versions loose after their heading.
      - descendant::item/details[summary/h2[starts-with(@id, 'deref-methods')]]
      - descendant::item/div[@class = 'impl-items']
      - descendant::a[@class = 'doc-anchor' or @class = 'test-arrow' or @class = 'tooltip']
      - descendant::span[@class = 'notable-traits' or @class = 'emoji']
      - descendant::div[@class = 'code-attribute' or @class = 'tooltip' or starts-with(@class, 'tooltip ')]

  - step: rename
    tags:
      heading: >-
        (descendant::item/pre[has-class('item-decl')] | descendant::item/div[has-class('item-decl')]//pre)[1]
      member: >-
        descendant::*[@id][starts-with(@id, 'method.') or starts-with(@id, 'tymethod.')
        or starts-with(@id, 'associatedtype.') or starts-with(@id, 'associatedconstant.')
        or starts-with(@id, 'structfield.') or starts-with(@id, 'variant.')][code or *[has-class('code-header')]]
      notes: descendant::*[@class = 'item-info']
      text: descendant::div[@class = 'docblock']
      # As a block, it is kept apart from the word before it.
      div: descendant::span[has-class('where')]

  - step: unwrap
    select:
      - descendant::heading/code
      # A member's name links to itself.
      - descendant::member/h4/a[@class = 'fn' or @class = 'fnname']

  - step: split
    let:
      sort: find(body/@class, '^rustdoc (\w+)')
      # `Vec in std::vec`, `std::vec`, or for a primitive or a keyword just `str`.
      title: substring-before(head/title, ' - Rust')
      crate: (head/meta | descendant::div[@id = 'rustdoc-vars'])/@data-current-crate
      item: find($title, '^\S*')
      module: if($sort = 'mod', $item, first(substring-after($title, ' in '), $crate))
      # `trait Add<Rhs = Self>`, without its supertraits and body.
      type-heading: >-
        find(descendant::heading[1],
        '\b((?:struct|enum|union|trait|type) \w+(?:<.*?>(?=:| ?where\b| ?[{(;=]|$))?)')
    package: $crate
    # Older versions give it on the crate's front page only.
    version: find(descendant::div[@class = 'sidebar-crate'][1]/h2/span[@class = 'version'], '^\S*')
    root: (head/meta | descendant::div[@id = 'rustdoc-vars'])/@data-root-path
    module: if($title = $crate and $sort = 'mod', '', $module)
    doc_without: descendant::a[. = 'Read more']
    # \ufffc stands for a link.
    respell:
      '^(#\[[^\ufffc]*?\] ?)+(?=\w)': ''
      '^([^{=]*\b(?:struct|enum|union|trait|macro_rules!|macro) [^{]*?) ?\{[^\ufffc]*$': '\1'
      '^(#\[derive\(\w+\)\]) ?\{[^\ufffc]*$': '\1'
      '; // [^\ufffc]*$|[,; ]+$': ''
    rules:
      # The list of all items, the help and the settings also call themselves modules.
      - select: descendant::item[$sort = 'mod' and $title and not(contains($title, ' '))]
        name: $item
        kind: module
        module: $item
        source: &item-source div[@class = 'main-heading']//a[has-class('src') or has-class('srclink')]/@href
        since: &item-since find(div[@class = 'main-heading']//span[has-class('since')], '^[\d.]+')
        deprecated: &item-deprecated notes/*[has-class('deprecated')]
        doc: &item-doc details[has-class('top-doc')]/text/node()

      - select: descendant::item[$sort = 'mod' and $title = $crate]
        name: $crate
        kind: package
        doc: *item-doc

      - select: descendant::item[$sort = 'fn' or $sort = 'constant' or $sort = 'static']
        name: $item
        kind: if($sort = 'fn', 'function', $sort)
        signature: descendant::heading[1]/node()
        source: *item-source
        since: *item-since
        deprecated: *item-deprecated
        doc: *item-doc

      - select: descendant::item[$title and not(contains(' mod fn constant static src source ', $sort))]
        name: $item
        kind: >-
          if($sort = 'attr' or $sort = 'derive', 'macro',
          if($sort = 'traitalias', 'trait', if($sort = 'foreigntype', 'type', $sort)))
        # Up to the text that opens the body, whose rest is respelt away. An alias is kept whole.
        declaration: >-
          descendant::heading[1][$sort = 'type' or not(text()[contains(., '{')])]/node()
          | descendant::heading[1][$sort != 'type']/text()[contains(., '{')][1]/preceding-sibling::node()
          | descendant::heading[1]/text()[contains(., '{')][1]
        source: *item-source
        since: *item-since
        deprecated: *item-deprecated
        doc: *item-doc

      - select: descendant::member
        let:
          prefix: substring-before(@id, '.')
          # A field of a variant is `variant.Boxes.field.count`.
          variant: substring-before(substring-after(@id, 'variant.'), '.field.')
          impl: >-
            ancestor::div[@class = 'impl-items'][1]/preceding-sibling::*[1]/descendant::h3[1]
          # Only the layout parts a where clause from the type before it.
          where: >-
            ancestor::div[@class = 'impl-items'][1]/preceding-sibling::*[1]/descendant::h3[1]/*[has-class('where')]
        # A repeated id ends in a counter.
        name: find(@id, '([^.-]+)(?:-\d+)?$')
        kind: >-
          if($variant or $prefix = 'structfield', 'field', if($prefix = 'variant', 'variant',
          if($prefix = 'associatedtype', 'type', if($prefix = 'associatedconstant', 'constant', 'method'))))
        anchor: "@id"
        parent: concat($item, substring('::', 1, 2 * boolean($variant)), $variant)
        owner: >-
          if($impl, replace(concat(substring($impl, 1, string-length($impl) - string-length($where)), ' ', $where),
          ',$', ''), $type-heading)
        # The page of an alias repeats the members of the type that it stands for.
        minor: ancestor::div[@id = 'trait-implementations-list'] or ($sort = 'type' and not(contains($impl, $item)))
        signature: (code | *[has-class('code-header')])[$prefix != 'associatedtype']/node()
        declaration: (code | *[has-class('code-header')])[$prefix = 'associatedtype']/node()
        source: descendant::a[has-class('src') or has-class('srclink')]/@href
        since: substring-before(concat(descendant::span[has-class('since')][not(starts-with(., 'const'))], ' '), ' ')
        deprecated: following-sibling::*[1]/self::notes/*[has-class('deprecated')]
        # Docs follow a method's toggle, or a field or variant itself.
        doc:
          - parent::summary/following-sibling::text/node()
          - following-sibling::*[position() < 4][self::member or self::text or self::h2][1]/self::text/node()
