# rustdoc. Each item has a page of its own, and each crate is a package.
#
#   <body class="rustdoc struct"><section id="main-content">
#     <pre class="rust item-decl"><code>pub struct Kettle { /* private fields */ }</code></pre>
#     <div class="impl-items"><details>
#       <summary><section id="method.boil">
#         <h4 class="code-header">pub fn <a class="fn" href="#method.boil">boil</a>(&amp;self)</h4>
#       </section></summary>
#       <div class="docblock"><p>Heats the water.</p></div>
#     </details></div>
#   </section></body>
#
# docs.rs makes that body a `div#rustdoc_body_wrapper`, after a long bar in a `body.rustdoc-page`.
name: rustdoc
language: rust
# Markdown files that rustdoc renders have the bare class `rustdoc`, and are prose.
# The page at an item's private path is a redirect that does not name its generator.
recognise: >-
  (head/meta[@name = 'generator' and @content = 'rustdoc']
  and (starts-with(body/@class, 'rustdoc ') or body/@class = 'rustdoc-page'))
  or (head/meta[@http-equiv = 'refresh'] and starts-with(body/p, 'Redirecting to')
  and starts-with(body/script, 'location.replace(') and contains(body/script, '+ location.search +'))
skip: ["*.rs.html", static.files/**, trait.impl/**, type.impl/**]
definitions: >-
  descendant::h2[@id = 'required-methods' or @id = 'provided-methods']
  or descendant::div[@id = 'implementations-list']/descendant::section[starts-with(@id, 'method.')][1]

# What decides whether the page's item can be imported. Each is absent from most pages.
fields:
  feature: >-
    /html/body/descendant::section[@id = 'main-content' or @id = 'main'][1]
    /*[@class = 'item-info' or @class = 'stability'][not(preceding-sibling::h2)]
    /*[has-class('unstable')]/descendant::code[1]
  # Of a member whose self type is another crate's. The docs give only its private path.
  foreign_module: self::*[parent]/@module

# These sections come last, and are most of a page. A heading in the docs has no class.
cut:
  - {start: '<h2 id="foreign-impls" class', end: </main>}
  - {start: '<h2 id="implementors" class', end: </main>}
  - start: '<h2 id="synthetic-implementations" class'
    end: &blanket '<h2 id="blanket-implementations" class'
    keep: *blanket
  # Only the headings of blanket impls are read, for their traits.
  - start: *blanket
    end: </main>
    keep: '<h(?:2 id="blanket-.*?</h2>|3 class="code-header.*?</h3>)'
  - {start: '<div class="sidebar-elems">', end: </nav>}

steps:
  - step: rename
    tags:
      item: descendant::section[@id = 'main-content' or @id = 'main'][1]

  - step: drop
    select:
      # The same sections, in versions that have no `main`.
      - descendant::item/h2[@id = 'foreign-impls' or @id = 'implementors'][1]/following-sibling::*
      - descendant::item/div[@id = 'synthetic-implementations-list']
      - descendant::item/div[@id = 'blanket-implementations-list']/*[not(self::h3)]
      # Methods from Deref: in a toggle of their own, or loose after their heading.
      - descendant::item/details[summary/h2[starts-with(@id, 'deref-methods')]]
      - >-
        descendant::item/h2[starts-with(@id, 'deref-methods')][1]
        /following-sibling::div[@class = 'impl-items' or starts-with(@id, 'deref-methods')]
      - descendant::a[@class = 'doc-anchor' or @class = 'test-arrow' or @class = 'tooltip']
      - descendant::span[@class = 'notable-traits' or @class = 'emoji' or has-class('attributes')]
      - descendant::div[@class = 'code-attribute' or has-class('tooltip')]

  - step: rename
    tags:
      banner: descendant::item/*[self::h1 or @class = 'main-heading']
      heading: >-
        descendant::item/*[self::pre or has-class('item-decl') or has-class('type-decl')][1]
        /descendant-or-self::pre
      impl: >-
        descendant::*[self::h3 or self::section or self::div][has-class('impl')]
        /*[self::code or has-class('code-header')]
      member: >-
        descendant::*[@id][starts-with(@id, 'method.') or starts-with(@id, 'tymethod.')
        or starts-with(@id, 'associatedtype.') or starts-with(@id, 'associatedconstant.')
        or starts-with(@id, 'structfield.') or starts-with(@id, 'variant.')][code
        or *[has-class('code-header')]]
      notes: descendant::*[self::span or self::div][@class = 'item-info' or @class = 'stability']
      text: descendant::div[@class = 'docblock' or @class = 'docblock hidden']
      # As a block, it is kept apart from the word before it.
      div: descendant::span[has-class('where')]

  - step: unwrap
    select:
      - descendant::heading/code
      # A member's name links to itself.
      - descendant::member/*/a[@class = 'fn' or @class = 'fnname']
      # The space in a link such as `*mut ` would be lost.
      - descendant::a[@class = 'primitive'][string-length() != string-length(normalize-space())]

  - step: split
    let:
      sort: >-
        find(first(body[@class = 'rustdoc-page']/descendant::div[@id = 'rustdoc_body_wrapper'][1]/@class,
        body/@class), '^rustdoc (\w+)')
      # `Vec in std::vec`, once `std::vec::Vec`. A module is `std::vec`, a primitive or keyword just `str`.
      title: substring-before(head/title, ' - Rust')
      settings: body/descendant::script[contains(., 'window.currentCrate')]
      crate: >-
        first(head/meta/@data-current-crate, descendant::div[@id = 'rustdoc-vars']/@data-current-crate,
        find($settings, 'currentCrate = "(\w+)'))
      item: if($sort = 'mod', $title, find($title, '([^\s:]*)(?:\sin |$)'))
      # `trait Add<Rhs = Self>`, without its supertraits and body.
      type-heading: >-
        find(descendant::heading[1],
        '\b((?:struct|enum|union|trait|type) \w+(?:<.*?>(?=:(?!:)| ?where\b| ?[{(;=]|$))?)')
      # Patterns for the trait and the self type in the heading of an impl. A type gives its name,
      # or a mark in $shapes. A reference counts as the type that it refers to.
      impl-start: >-
        '^(?:unsafe )?impl(?:<.*?(?<!-)>)? (?![+=-])'
      type-pattern: >-
        '(?:&(?:\x27\w+ )?(?:mut )?)*(?:\(?dyn |\((?=\))|\[(?:[^][;]|\[[^]]*\])*(?=;))?(\w+?(?=where |\b)|[;()*!\[])'
      trait-pattern: concat($impl-start, '(?:const )?(\w+).* for ')
      self-pattern: concat('(?:^.*? for |', $impl-start, ')', $type-pattern)
      shapes: "'[slice ;array (tuple )unit *pointer !never .'"
      own-path: if(contains($title, ' in '), concat(substring-after($title, ' in '), '::', $item), $title)
      # After `pub use Flask as Carafe`, impls may call the type by either name.
      first-name: first(descendant::impl/a[. != $item][substring-after(@title, ' ') = $own-path][1], $item)
      own-type: first(if($sort = 'primitive', find($shapes, concat('(\S)\b', $item, ' ')), ''), $item)
    package: $crate
    # Older versions give it on the crate's front page only. docs.rs gives it in its bar.
    version: >-
      first(find(body[@class = 'rustdoc-page']/descendant::script[@id = 'crate-metadata'][1], '"version": ?"([^"]*)'),
      find(descendant::div[@class = 'sidebar-crate'][1]/h2/span[@class = 'version'], '^\S*'))
    root: >-
      first(head/meta/@data-root-path, descendant::div[@id = 'rustdoc-vars']/@data-root-path,
      find($settings, 'rootPath = "([./]*)'))
    module: >-
      if($sort = 'mod', if(contains($title, '::'), $title, ''),
      first(substring-after($title, ' in '), find($title, '(.*)::'), $crate))
    doc_without: descendant::a[. = 'Read more']
    spelling: rust
    rules:
      # The list of all items, the help and the settings also call themselves modules.
      - select: descendant::item[$sort = 'mod' and $title and not(contains($title, ' '))]
        name: $item
        kind: module
        module: $item
        source: &source banner/descendant::a[has-class('src') or has-class('srclink')]/@href
        since: &since find(banner/descendant::span[has-class('since')], '^[\d.]+')
        deprecated: &deprecated notes/*[has-class('deprecated')]
        doc: &doc (details[has-class('top-doc')]/text | text[not(preceding-sibling::h2)])/node()

      - select: descendant::item[$sort = 'mod' and $title = $crate]
        name: $crate
        kind: package
        doc: *doc

      - select: descendant::item[$sort = 'fn' or $sort = 'constant' or $sort = 'static']
        name: $item
        kind: if($sort = 'fn', 'function', $sort)
        signature: descendant::heading[1]/node()
        source: *source
        since: *since
        deprecated: *deprecated
        doc: *doc

      - &type
        select: >-
          descendant::item[$title and not(contains(' mod fn constant static src source primitive ', $sort))]
        let:
          # ` Eq PartialOrd `, without type arguments, which may nest.
          supertraits: >-
            replace(find(substring-after(normalize-space(descendant::heading[$sort = 'trait'][1]), $type-heading),
            '^(:.*?)(?:where\b|\{|$)'), '<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>|\W', ' ')
          target: >-
            find(descendant::member[starts-with(@id, 'associatedtype.Target')]
            [ancestor::div[@class = 'impl-items'][1]/preceding-sibling::*[impl or */impl][1]//impl
            [find(., $trait-pattern) = 'Deref']
            [find(., $self-pattern) = $own-type or find(., $self-pattern) = $first-name]]
            /*[self::code or has-class('code-header')], concat('= ', $type-pattern))
        bases:
          through Deref to:
            - >-
              self::*[$target]/descendant::member[starts-with(@id, 'associatedtype.Target')]
              /*/a[. = $target][not(contains(@href, '#'))][1]
            - substring-before(substring-after($shapes, first(find($target, '\W'), '.')), ' ')
          through the trait:
            - >-
              self::*[$supertraits]/descendant::heading[1]
              /a[@class = 'trait'][contains(concat(' ', $supertraits, ' '), concat(' ', ., ' '))]
            - >-
              div[@id = 'trait-implementations-list'][$sort != 'trait']
              /descendant::impl[find(., $self-pattern) = $own-type or find(., $self-pattern) = $first-name]
              /a[@class = 'trait'][. = find(.., $trait-pattern)][1]
          through the blanket impl of: >-
            h2[@id = 'blanket-implementations']/following-sibling::*/descendant-or-self::*[self::h3 or self::impl]
            /a[@class = 'trait'][. = find(.., $trait-pattern)][1]
          through the alias of: >-
            self::*[$sort = 'type']/descendant::heading[1]
            /text()[substring(., string-length() - 2) = ' = '][last()]/following-sibling::a[1]
            [starts-with(find(.., '^[^=]*(?:<.*?>)? = (.*)'), .)]
        name: $item
        kind: >-
          if($sort = 'attr' or $sort = 'derive', 'macro',
          if($sort = 'traitalias', 'trait', if($sort = 'foreigntype', 'type', $sort)))
        # Up to the text that opens the body, which the spelling cuts short. An alias is kept whole.
        declaration: >-
          descendant::heading[1][$sort = 'type' or not(text()[contains(., '{')])]/node()
          | descendant::heading[1]/text()[contains(., '{')][1]/preceding-sibling::node()
          | descendant::heading[1]/text()[contains(., '{')][1]
        source: *source
        since: *since
        deprecated: *deprecated
        doc: *doc

      # A primitive has no heading.
      - <<: *type
        select: descendant::item[$sort = 'primitive']
        declaration: $item

      - select: descendant::member
        let:
          prefix: substring-before(@id, '.')
          # A field of a variant is `variant.Boxes.field.count`.
          variant: substring-before(substring-after(@id, 'variant.'), '.field.')
          # Only the layout parts a where clause from the type before it.
          where: >-
            ancestor::div[@class = 'impl-items'][1]/preceding-sibling::*[impl or */impl][1]//impl/div
          impl: >-
            ancestor::div[@class = 'impl-items'][1]/preceding-sibling::*[impl or */impl][1]//impl
          impl-type: substring($impl, 1, string-length($impl) - string-length($where))
          # A page also shows the impls that only mention its type, such as `impl From<Mine> for String`.
          self-type: find($impl-type, $self-pattern)
          # The link to such another self type: `struct alloc::string::String`, or `primitive`.
          other-link: >-
            self::*[$self-type != $own-type and $self-type]
            /ancestor::div[@class = 'impl-items'][1]/preceding-sibling::*[impl or */impl][1]//impl
            [$sort != 'type' or not(contains(ancestor::item/descendant::heading[1], $self-type))]
            /a[. = $self-type][last()][substring-after(@title, ' ') != $own-path]
            /@*[name() = 'title' or . = 'primitive'][last()]
          is-shape: >-
            $self-type != $own-type and $sort != 'type' and string-length($self-type) = 1
            and contains('[;()*!', $self-type)
          is-primitive: $is-shape or starts-with($other-link, 'primitive')
        # Within one crate, the self type's own page shows it too.
        when: >-
          not($is-primitive and ($crate = 'std' or $crate = 'core')
          or starts-with(substring-after($other-link, ' '), concat($crate, '::')))
        module: if($is-primitive, 'std', find($other-link, ' (.*)::'))
        # A repeated id ends in a counter.
        name: find(@id, '([^.-]+)(?:-\d+)?$')
        kind: >-
          if($variant or $prefix = 'structfield', 'field', if($prefix = 'variant', 'variant',
          if($prefix = 'associatedtype', 'type', if($prefix = 'associatedconstant', 'constant', 'method'))))
        anchor: "@id"
        parent: >-
          if($is-shape, substring-before(substring-after($shapes, $self-type), ' '),
          if($other-link, $self-type, if($variant, concat($item, '::', $variant), $item)))
        owner: first(replace(concat($impl-type, ' ', $where), ',$', ''), $type-heading)
        # The page of an alias repeats the members of the type that it stands for.
        minor: >-
          ancestor::div[@id = 'trait-implementations-list'] or ($sort = 'type' and not(contains($impl,
          $item)))
        signature: (code | *[has-class('code-header')])[$prefix != 'associatedtype']/node()
        declaration: (code | *[has-class('code-header')])[$prefix = 'associatedtype']/node()
        source: descendant::a[has-class('src') or has-class('srclink')]/@href
        since: find(descendant::span[has-class('since')], '^[\d.]+')
        deprecated: following-sibling::*[1]/self::notes/*[has-class('deprecated')]
        # Docs follow the member's toggle, or where it has none the member itself.
        doc:
          - parent::summary/following-sibling::text/node()
          - following-sibling::*[position() < 4][self::member or self::text or self::h2][1]/self::text/node()
