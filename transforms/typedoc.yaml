# TypeDoc 0.22 to 0.28, in its default theme.
#
#   <section class="tsd-panel tsd-member">
#     <h3 id="boil"><span>boil</span></h3>
#     <ul class="tsd-signatures">
#       <li class="tsd-signature">boil(cups: number): boolean</li>
#       <li class="tsd-description"><div class="tsd-comment"><p>Heats the water.</p></div></li>
#     </ul>
#   </section>
name: typedoc
language: typescript
recognise: >-
  descendant::*[has-class('tsd-page-toolbar')] or head/script[@id = 'tsd-search-script']
definitions: boolean(descendant::section[has-class('tsd-member')]/*[starts-with(@class, 'tsd-signature')])

cut:
  - {start: <wbr, end: ">"}
  - {start: <svg, end: </svg>}

steps:
  - step: drop
    select:
      - body/div/descendant-or-self::div[has-class('col-sidebar') or has-class('col-menu')]
      - descendant::section[has-class('tsd-index-group')]
      - descendant::a[has-class('tsd-anchor-icon')]
      # Until 0.27 the breadcrumbs begin with the project.
      - descendant::ul[has-class('tsd-breadcrumb')]/li[1][find(a/@href, '^(\.\./)+(index|modules)\.html$')]
      # A package written with `export =` lies in a namespace of that name.
      - descendant::ul[has-class('tsd-breadcrumb')]/li[. = 'export=']

  - step: unwrap
    select: descendant::a[has-class('tsd-kind-type-parameter') or text() = 'export=']

  - step: rename
    tags:
      content: descendant::div[has-class('col-content')]
      member: descendant::section[has-class('tsd-member')]
      description: descendant::*[self::li or self::div][has-class('tsd-description')]
      remarks: descendant::div[has-class('tsd-comment')]
      signatures: descendant::ul[has-class('tsd-signatures')]
      flag: descendant::*[self::code or self::span][has-class('tsd-tag') or has-class('tsd-flag')]

  # Since 0.27 each overload is wrapped together with its description.
  - step: unwrap
    select: descendant::signatures/li[div[has-class('tsd-signature')]]

  - step: split
    let:
      site: find(head/title, '^(?:.* \| )?(.*)')
      project: replace(lower-case(replace($site, '(?:^Documentation)?(?:[ ]-[ ]v\d\S*)?$', '')), ' ', '-')
      title: descendant::div[has-class('tsd-page-title')][1]/descendant::h1[1]/text()
      crumbs: descendant::ul[has-class('tsd-breadcrumb')][1]/li
      page-name: descendant::ul[has-class('tsd-breadcrumb')][1]/li[last()]
      outermost: descendant::ul[has-class('tsd-breadcrumb')][1]/li[1]
      # The folder says the kind where the title is not in English.
      said: >-
        lower-case(first(
          find($title,
            '^(Class|Interface|Enum|Function|Variable|Type|Module|Namespace)(?:eration| [Aa]lias)? '),
          find($path, '/(class|interface|enum|function|variable|type|module)e?s/[^/]*$')))
      page-kind: if($page-name, replace($said, 'namespace', 'module'), '')
      holds-members: $page-kind != '' and $page-kind != 'module'
      page-module: >-
        first(replace(if($holds-members,
          substring($crumbs, 1, string-length($crumbs) - string-length($page-name)), $crumbs), ' ', '.'), $project)
      page-parent: if($holds-members, $page-name, '')
      page-owner: if($holds-members, find($title, '[^ <]+<.*>'), '')
      # A monorepo's packages are its outermost modules. Only their own pages tell: by a version,
      # by a scope, or because the project has kept the name that TypeDoc gives to a monorepo.
      own-version: find(head/title, ' - v(\d\S*) \| ')
      is-package: >-
        $said = 'module' and $crumbs = $outermost and not(contains($outermost, ' '))
        and ($own-version or find($outermost, '^@[^/]+/[^/]+$') or not($project))
    package: if($is-package, lower-case($outermost), $project)
    version: if($is-package, $own-version, find($site, ' - v(\d\S*)$'))
    member: >-
      if(not($is-package) and ($said = 'module' or $crumbs != $outermost and $page-kind),
        lower-case($outermost), '')
    root: find(head/link[contains(@href, 'assets/style.css')]/@href, '^(?:\.\./)*')
    module: $page-module
    spelling: typescript
    rules:
      - &page
        select: descendant::content
        when: $page-kind = 'module'
        kind: $page-kind
        name: $page-module
        doc:
          - section[has-class('tsd-comment')]/remarks/node()
          - remarks/node()
        source: aside/ul/li/a[1][not(../preceding-sibling::li)]/@href
        deprecated: >-
          (. | section[has-class('tsd-comment')])/remarks
          /descendant::*[self::h3 or self::h4 or self::dt][lower-case(.) = 'deprecated'][1]
          /following-sibling::*[1]
        since: >-
          (. | section[has-class('tsd-comment')])/remarks
          /descendant::*[self::h3 or self::h4 or self::dt][lower-case(.) = 'since'][1]
          /following-sibling::*[1]

      - <<: *page
        when: $page-kind = 'class' or $page-kind = 'interface' or $page-kind = 'enum'
        name: $page-name
        declaration: concat($page-kind, ' ', first($page-owner, $page-name))
        # In the hierarchy, the bases are the list around the page's own type, and its heirs follow.
        bases:
          inherited from:
            - >-
              section/ul[has-class('tsd-hierarchy')]/li[../li/ul/li/span[has-class('target')
              or has-class('tsd-hierarchy-target')]]/*[1][not(self::ul)]
            - section[*[1] = 'Implements']/ul/li/*[1]

      - <<: *page
        when: $page-kind = 'type'
        name: $page-name
        declaration: div[has-class('tsd-signature')]
        # Only the title has the type parameters.
        type_head: first($page-owner, $page-name)

      - <<: *page
        when: $page-kind = 'variable'
        kind: if(div/h1/flag = 'Const', 'constant', 'variable')
        name: $page-name
        signature: div[has-class('tsd-signature')]
        # The grammar gives a plain type. Of a union such as `Timer | null`, the links give each.
        bases: &union
          has the type: >-
            div[has-class('tsd-signature')][contains(., '|') and not(find(., '[(\[{]'))]
            /a[not(preceding-sibling::span[contains(., '<')])]

      # Properties and members of enums and, until 0.22, variables and aliases.
      - &value
        select: descendant::member[not(has-class('tsd-kind-type-alias'))][div[has-class('tsd-signature')]]
        kind: >-
          if($page-kind = 'enum', 'member',
            if($holds-members, 'property', if(h3/flag = 'Const', 'constant', 'variable')))
        name: h3/text() | h3/span
        anchor: first(a/@id, h3/@id)
        parent: $page-parent
        owner: $page-owner
        minor: has-class('tsd-is-inherited')
        signature: div[has-class('tsd-signature')]
        bases: *union
        modifier: lower-case(h3/flag[. = 'Static'])
        doc: remarks/node()
        source: aside/ul/li[1]/a/@href
        deprecated: >-
          remarks/descendant::*[self::h3 or self::h4 or self::dt][lower-case(.) = 'deprecated'][1]
          /following-sibling::*[1]
        since: >-
          remarks/descendant::*[self::h3 or self::h4 or self::dt][lower-case(.) = 'since'][1]
          /following-sibling::*[1]

      - <<: *value
        select: descendant::member[has-class('tsd-kind-type-alias')]
        kind: type
        signature: ""
        bases: {}
        declaration: div[has-class('tsd-signature')]

      - select:
          - descendant::member/signatures/*[has-class('tsd-signature')]
          - descendant::content[$page-kind = 'function']/section/signatures/*[has-class('tsd-signature')]
        let:
          # Until 0.22 the descriptions are a second list, in the order of the overloads.
          nth: count(preceding-sibling::*[has-class('tsd-signature')]) + 1
          member: ../parent::member/h3/text() | ../parent::member/h3/span
          # From 0.24 to 0.26 a signature leaves the types of its parameters to the list below it.
          is-untyped: >-
            following-sibling::*[1]/div/ul/li/*[1]/span[@class = 'tsd-kind-parameter']
            and find(., '^[^(]*\((?:\.\.\.)?[\w$]+\??[,)]')
        kind: >-
          if($member = 'constructor', 'constructor',
            if(find(., '^[gs]et [^(<]'), 'accessor', if($member and $holds-members, 'method', 'function')))
        name: if($member and $member != 'constructor', $member, $page-name)
        # The first overload stands for them all, as in TypeDoc's own links.
        anchor: first(self::*[$nth > 1]/@id, self::*[$nth > 1]/a/@id, ../../a/@id, ../../h3/@id)
        parent: if($member, $page-parent, '')
        owner: if($member, $page-owner, '')
        minor: boolean(../parent::member[has-class('tsd-is-inherited')])
        signature: >-
          self::*[not($is-untyped)] | self::*[$is-untyped]/span[. = '('][1]/preceding-sibling::node()
        modifier: lower-case(../../h3/flag[. = 'Static'])
        parameters:
          select: >-
            self::*[$is-untyped]/following-sibling::*[1]/div[has-class('tsd-parameters')]/ul/li/*[1]
            /span[@class = 'tsd-kind-parameter'][1]
          name: concat(preceding-sibling::span[. = '...'], ., if(../flag = 'Optional', '?', ''))
          type: following-sibling::node()[position() > 1]
        result: >-
          self::*[$is-untyped]/following-sibling::*[1]/h4[@class = 'tsd-returns-title']
          /node()[position() > 1]
        doc:
          - ../../remarks/node()
          - ../../preceding-sibling::section[has-class('tsd-comment')]/remarks/node()
          - (following-sibling::*[1]/self::description | ../../ul/description[number($nth)])/remarks/node()
        source: >-
          (following-sibling::*[1]/self::description | ../../ul/description[number($nth)])
          /aside/ul/li[1]/a/@href
        deprecated: >-
          (following-sibling::*[1]/self::description | ../../ul/description[number($nth)])/remarks
          /descendant::*[self::h3 or self::h4 or self::dt][lower-case(.) = 'deprecated'][1]
          /following-sibling::*[1]
        since: >-
          (following-sibling::*[1]/self::description | ../../ul/description[number($nth)])/remarks
          /descendant::*[self::h3 or self::h4 or self::dt][lower-case(.) = 'since'][1]
          /following-sibling::*[1]
