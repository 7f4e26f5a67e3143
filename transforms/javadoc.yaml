# Javadoc's standard doclet. Up to version 12 ("classic" below) a member is a list item after its anchors,
# and later it is a section. The package is the Java module, or else the name in the window title.
#
#   <section class="detail" id="boil(int)">
#     <h3>boil</h3>
#     <div class="member-signature">public boolean boil(int cups)</div>
#     <div class="block">Heats the water.</div>
#   </section>
name: javadoc
language: java
# Classic pages name their generator only in a comment. Groovydoc imitates them.
recognise: >-
  head/meta[@name = 'generator' and starts-with(@content, 'javadoc')]
  or (not(head/link[contains(@href, 'groovy.ico')])
  and (descendant::frame[@name = 'classFrame' and @title] or descendant::iframe[@name = 'classFrame']
  or (head/link[@title = 'Style' and contains(@href, 'stylesheet.css')]
  and (head/link[@rel = 'canonical'] and head/noscript
  or descendant::div[@class = 'topNav' or @class = 'contentContainer' or @class = 'indexContainer'
  or @class = 'sourceContainer'] or descendant::h1[@class = 'bar']))))
skip:
  - class-use/**
  - src-html/**
  - index-files/index-*.html
  - package-use.html
  - package-tree.html
  - overview-tree.html
  - serialized-form.html
  - constant-values.html
  - deprecated-list.html
definitions: >-
  boolean(descendant::section[@class = 'method-details' or @class = 'methodDetails']
  or descendant::a[@name = 'method.detail' or @id = 'method.detail' or @name = 'method_detail'])

# The summary tables repeat each member.
cut:
  - {start: '<section class="summary">', end: '<section class="details">'}
  - {start: '<div class="summary">', end: '<div class="details">'}

steps:
  - step: rename
    tags:
      type:
        - descendant::div[@class = 'type-signature']
        - descendant::section[@class = 'description']/pre[1]
        - descendant::div[@class = 'description']/ul/li/pre[1]
      member:
        - descendant::div[@class = 'member-signature' or @class = 'memberSignature']
        # The page of serialized forms has the same list items, but without anchors.
        - >-
          descendant::ul[starts-with(@class, 'blockList')][preceding-sibling::*[1][self::a]]
          /li/*[1][self::h4]/following-sibling::*[1][self::pre]
      # In version 8 this is a block like any other.
      deprecation: >-
        descendant::div[@class = 'deprecation-block' or @class = 'deprecationBlock'
        or (@class = 'block' and *[1][@class = 'deprecatedLabel' or (@class = 'strong' and . = 'Deprecated.')])]
      copied: >-
        descendant::div[@class = 'block'][span[@class = 'descfrmTypeLabel' or @class = 'descfrm-type-label'
        or @class = 'description-from-type-label']]

  - step: drop
    select:
      - descendant::span[@class = 'annotations']
      # Marks of preview and restricted APIs.
      - descendant::member/descendant::sup
      - descendant::type/descendant::sup
      - descendant::button

  # The spelling leaves out other annotations, which it knows only as plain text.
  - step: unwrap
    select: >-
      (descendant::type | descendant::member)/descendant::a[starts-with(., '@')
      or (contains(@href, '.html#') and not(starts-with(@title, 'type')))]

  - step: split
    let:
      # `Map.Entry (Apache Commons Lang 3.12.0 API)`
      subject: find(head/title, '^\S*')
      site: find(head/title, '^[^(]*\((?!Untitled)(.*)\)$')
      about: head/meta[@name = 'description'][starts-with(@content, 'declaration:')]/@content
      # A classic summary page says `Package` or `Module` here.
      page-sort: descendant::div[@class = 'header'][1]/h1/@title
      is-package: boolean($page-sort = 'Package' or find($about, 'package:[^,]*$'))
      is-module: boolean($page-sort = 'Module' or find($about, 'module:[^,]*$'))
      java-module: >-
        first(find($about, 'module: ([^,]*)'), if($is-module, $subject, ''),
        descendant::div[@class = 'header'][1]/div[span[starts-with(@class, 'moduleLabel')]]/a)
      java-package: >-
        first(find($about, 'package: ([^,]*)'), if($is-package, $subject, ''),
        find(descendant::div[@class = 'header'][1][h2]/div[@class = 'subTitle'][not(span[starts-with(@class,
        'module')])][last()], '\S*$'))
      type-sort: find(descendant::type[1], '(?:^| )(@interface|class|interface|enum|record) ')
      type-name: find($subject, '[^.]*$')
      type-heading: >-
        replace(descendant::type[1]/span[contains(@class, 'Label') or contains(@class, 'element-name')
        or @class = 'strong'], '\u200b', '')
    package: >-
      first($java-module,
      replace(lower-case(find($site, '^(.*?)(?::| v?\d| API\b|$)')), '[^\w.]+', '-'))
    version: find($site, '(?:^| )v?(\d[\w.-]*)')
    root: >-
      find(head/link[contains(@href, 'stylesheet.css') or @title = 'Style']/@href, '^(?:\.\./)*')
    module: $java-package
    spelling: java
    rules:
      - select: self::*[$is-module]
        name: $java-module
        kind: package
        doc:
          - >-
            descendant::section[has-class('module-description') or @class = 'moduleDescription']
            /div[@class = 'block']
          - >-
            descendant::a[@id = 'module.description' or @name = 'module.description']
            /following-sibling::div[@class = 'block']

      - select: self::*[$is-package]
        name: $java-package
        kind: module
        doc:
          - >-
            descendant::section[has-class('package-description') or @class = 'packageDescription']
            /div[@class = 'block']
          - >-
            descendant::a[@id = 'package.description' or @name = 'package.description'
            or @name = 'package_description']
            /following-sibling::div[@class = 'block']

      - select: descendant::type[1]
        let:
          # `AbstractList, List, java.io.Serializable`, without type arguments, which may nest.
          bases: >-
            replace(find(replace(., '<(?:[^<>]|<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)*>', ' '),
            '\b(?:extends|implements) (.*?)(?: ?permits .*)?$'), ' ?(?:,|\bimplements) ', ',')
        name: $type-name
        kind: if($type-sort = '@interface', 'annotation', $type-sort)
        parent: find($subject, '(.*)\.')
        declaration: node()
        bases:
          inherited from:
            - descendant::a[contains(concat(',', $bases, ','), concat(',', ., ','))]
            # A type with no link is written with its package.
            - replace($bases, '(?<![^,])[A-Z][^,]*', '')
        deprecated: &deprecated first(../deprecation/descendant::*[contains(@class, 'omment')], ../deprecation)
        since: &since following-sibling::dl/dt[. = 'Since:']/following-sibling::dd[1]
        doc: &doc following-sibling::*[self::dl or self::div[@class = 'block']]

      - select: descendant::member
        let:
          # A generic method has its erased anchor too: on the heading, or in classic pages first.
          id: >-
            first(ancestor::section[@class = 'detail'][1]/@id, ancestor::section[@class = 'detail'][1]
            /h3/a[last()]/@id,
            ../../preceding-sibling::*[1]/@id, ../../preceding-sibling::*[1]/@name)
          name: find((../h4 | ../h3 | parent::div/../h3)[1], '[^.]*$')
          is-called: contains($id, '(') or contains($id, '-')
          is-constant: >-
            $type-sort = 'enum' and boolean(ancestor::section[starts-with(@class, 'constant')]
            or ../../../a[1]/@*[starts-with(., 'enum')])
        name: $name
        kind: >-
          if($is-called, if($name = $type-name, 'constructor', if($type-sort = '@interface', 'element',
          'method')),
          if($is-constant, 'constant', 'field'))
        anchor: $id
        parent: $subject
        owner: if($type-heading = $subject, '', $type-heading)
        minor: following-sibling::copied
        signature: node()
        deprecated: *deprecated
        since: *since
        doc: *doc
