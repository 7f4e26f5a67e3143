# Doxygen 1.8 and later, for C and C++. Each member has a row in a summary table. One that has more
# than a brief description has a `div.memitem` too, and then that is where its anchor is.
#
#   <div class="headertitle"><div class="title">kitchen::Kettle Class Reference</div></div>
#   <a id="a1f"></a><h2 class="memtitle">boil()</h2>
#   <div class="memitem">
#     <div class="memproto"><table class="memname"><tr>
#       <td class="memname">bool kitchen::Kettle::boil </td><td>(</td>
#       <td class="paramtype">int </td><td class="paramname"><em>cups</em></td><td>)</td>
#     </tr></table></div>
#     <div class="memdoc"><p>Heats the water.</p></div>
#   </div>
name: doxygen
language: c++
# A project's own header may leave out the generator.
recognise: >-
  head/meta[@name = 'generator' and starts-with(@content, 'Doxygen')]
  or head/link[contains(concat('/', @href), '/doxygen.css')]
  or descendant::div[@class = 'header']/div[@class = 'headertitle']
definitions: boolean(descendant::div[@class = 'memproto']/descendant::td[@class = 'paramtype'])
skip:
  - '*_8h_source.html'
  - '*_8hpp_source.html'
  - '*_8c_source.html'
  - '*_8cpp_source.html'
  - class*-members.html
  - struct*-members.html
  - namespacemembers*.html
  - search/nomatches.html

steps:
  # A diagram does not tell bases from heirs, but each ancestor has a heading over its members.
  - step: rename
    tags:
      inherited: descendant::table[@class = 'memberdecls']/tr[has-class('inherit_header')]
      lineage:
        - descendant::div[@class = 'dynheader'][contains(., 'Inheritance diagram')]
        - descendant::div[@class = 'contents']/p[starts-with(., 'Inherits ') or starts-with(., 'Inherited by ')]

  - step: drop
    select:
      - descendant::table[@class = 'memberdecls']/tr[contains(@class, 'inherit')]
      - descendant::div[@class = 'ingroups' or @class = 'dynheader' or @class = 'dyncontent']
      - descendant::h2[@class = 'memtitle']/span
      - descendant::td[@class = 'mdescRight']/a[. = 'More...']
      - descendant::span[@class = 'lineno']
      # 1.18 puts the name that it makes up for a nameless union, `Tin::[union].price`, before its fields.
      - descendant::td[@class = 'memname']/a[contains(., '].')][following-sibling::text()]

  - step: rename
    tags:
      page-title: descendant::div[@class = 'headertitle']/div[@class = 'title']
      member: descendant::div[@class = 'memitem'][div[@class = 'memproto']]
      # With INLINE_SIMPLE_STRUCTS, a struct or union has no page. Its fields are a table.
      record: >-
        descendant::div[@class = 'memitem'][preceding-sibling::a[1][starts-with(@id, 'struct')
          or starts-with(@id, 'union') or starts-with(@id, 'class')]]
      memname: descendant::td[@class = 'memname']
      pre: descendant::div[@class = 'fragment']

  # The spelling takes the scope off a member's name, if that is plain text.
  - step: rename
    tags:
      scope-link: >-
        descendant::memname/a[starts-with(following-sibling::text(), '<')]
          [starts-with(ancestor::div[@class = 'contents']/preceding-sibling::div[1]/*/page-title,
            concat(., '<')) or find(.., concat(replace(., '\W', '.'), '<[^<>]*>::(?:[\w:~]+|operator.*)$'))]
          [contains(substring-after(.., concat(., '<')), '>::')][last()]

  - step: unwrap
    select:
      - descendant::scope-link/following-sibling::a
      - descendant::memname/a[substring-after(@href, '#') = ancestor::member/preceding-sibling::a[1]/@id]
      # A field that is named after its type.
      - descendant::memname/a[not(following-sibling::node())][preceding-sibling::a = .]

  - step: split
    let:
      title: normalize-space(descendant::page-title[1]/text())
      page-kind: >-
        lower-case(find($title, ' (Class|Struct|Union|Interface|Concept|Namespace)(?: Template)? Reference$'))
      is-type: $page-kind and $page-kind != 'namespace'
      heading: >-
        if($page-kind, find($title, '(.*?) \w+(?: Template)? Reference$'), '')
      # A template's arguments, which may nest.
      arguments: "'<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>'"
      # A nameless union goes by its field's name. Without a field, it is part of what is around it.
      made-up: '''\[\w+\]\.|(?:::\[\w+\])?\.__unnamed\d*__'''
      scope: replace(replace($heading, concat($arguments, '|', $made-up), ''), '\.', '::')
      # Only the breadcrumbs tell an enclosing class from a namespace.
      outermost: >-
        find(descendant::li[@class = 'navelem']/a[find(@href, '(?:^|/)(class|struct|union)[^/]*$')], '^\w+')
      class: >-
        if($is-type, first(find($scope, concat('(?:^|::)(', $outermost, '(?:::.*)?)$')),
          find($scope, '[^:]*$')), '')
      bare-class: find($class, '[^:]*$')
      module: replace(substring($scope, 1, string-length($scope) - string-length($class)), '::$', '')
      owner: if(contains($heading, '<'), replace(substring($heading, string-length($module) + 1),
        '^::|(?<=<) | (?=>)', ''), '')
      # No page names its language, so it is C if its declarations use nothing that C lacks.
      # Under the headings that are meant for C, `tin::size` is only a nested struct or union.
      nests-as-c: boolean(descendant::table[@class = 'memberdecls']/tr[1]/td/h2[find(., '^Data (Fields|Structures)$')])
      is-cpp: >-
        $page-kind = 'class' or $page-kind = 'namespace' or $module or $owner
        or $heading != $bare-class and not($nests-as-c)
        or descendant::lineage or descendant::inherited
        or find($title, '\.(hpp|hh|hxx|cpp|cc|cxx) File')
        or descendant::table[@class = 'memberdecls']/tr[not(starts-with(td, '#define'))]/td[
          (@class = 'memItemLeft' or @class = 'memItemRight') and (contains(., ' &')
            or contains(., '::') and not($nests-as-c and find(../td, '^(union|struct)\b'))
            or starts-with(., 'class') or starts-with(., 'namespace') or starts-with(., 'using'))
          or starts-with(@class, 'memTempl') or h2/a[contains(@name, '-methods')]]
      language: if($is-cpp, 'c++', 'c')
      project: >-
        first(descendant::div[@id = 'projectname']/text(), find(head/title, '(.*?): '))
      file: find($path, '[^/]*$')
    # Doxygen's default name is nobody's.
    package: if($project = 'My Project', '', replace(lower-case($project), ' ', '-'))
    version: find(descendant::span[@id = 'projectnumber'], '\d[\w.+-]*')
    root: >-
      if(body[@class = 'SRPage'], '../',
        find(head/link[contains(@href, 'doxygen') or contains(@href, 'tabs.css')]/@href, '^(?:\.\./)*'))
    module: $module
    doc_without:
      - descendant::div[@class = 'compoundTemplParams']
      - descendant::table[@class = 'fieldtable']
      - descendant::dl[has-class('deprecated') or has-class('since')]
      - descendant::p[@class = 'definition' or @class = 'reference']
    spelling: c++
    rules:
      - select: descendant::page-title[$page-kind and not(find($heading, '__unnamed\d*__$'))]
        kind: if($is-type, $page-kind, 'module')
        language: $language
        name: if($is-type, $bare-class, $module)
        parent: find($class, '(.*)::')
        declaration: >-
          if($is-type, concat(find($page-kind, 'class|struct|union'), ' ',
            if(contains($heading, '].'), $scope, $heading)), '')
        bases:
          inherited from: ../../following-sibling::div/table/inherited/td/a
        deprecated: >-
          ../../following-sibling::div/div[@class = 'textblock']/dl[has-class('deprecated')]/dd
        since: ../../following-sibling::div/div[@class = 'textblock']/dl[has-class('since')]/dd
        doc: ../../following-sibling::div/div[@class = 'textblock']/node()

      - select: descendant::member
        let:
          head: normalize-space(div[1]/descendant::memname)
          # Before 1.8.12 a member has no title.
          name: >-
            first(replace(preceding-sibling::*[1]/self::h2[@class = 'memtitle'], '(?<!^operator)\(\)$', ''),
              find($head, '\boperator\b.*'), find($head, '^[^=<]*?\( ?\*[^()]*?(\w+)\) ?\('),
              find($head, '(~?\w+)(?:\[.*\])?(?: = .*| : .*)?$'))
          # On the page of a file or a group, only the heading says where it belongs.
          qualifier: >-
            find(replace($head, concat($arguments, '(?=::)'), ''),
              concat('([\w:]+)::', replace($name, '\W', '.'), '(?!\w)'))
          is-member: >-
            $is-type and not(div[1]/descendant::span[has-class('mlabel')][. = 'friend' or . = 'related'])
          keyword: find($head, '^(#define|typedef|using|enum|(?:friend )?(?:class|struct)(?= \S+$))\b')
          # Some versions leave `()` out of a template's method that is defined outside its class.
          # The title has it, and the summary has the whole heading.
          is-cut: >-
            not($keyword or div[1]/descendant::td[. = '('])
            and find(preceding-sibling::*[1]/self::h2[@class = 'memtitle'], '\(\)$')
          row: concat('memitem:', preceding-sibling::a[1]/@id)
          is-call: $is-cut or not($keyword) and div[1]/descendant::td[. = '(']
          is-type-name: $keyword and not($keyword = 'struct' and $is-member)
        when: >-
          not(starts-with($name, '@') or $head = 'anonymous enum' or starts-with($head, 'friend class')
            or starts-with($head, 'friend struct') or find($head, '::@\d+$'))
        kind: &kind >-
          if($keyword = '#define', 'macro', if($keyword = 'enum', 'enum', if($is-type-name, 'type',
            if($is-call, if($is-member, if($name = $bare-class, 'constructor',
              if(starts-with($name, '~'), 'destructor', 'method')), 'function'),
              if($is-member, 'field', 'variable')))))
        language: $language
        name: replace($name, '^[\w:]*::', '')
        module: if($page-kind, $module, $qualifier)
        parent: if($is-member, $class, '')
        owner: if($is-member, $owner, '')
        anchor: preceding-sibling::a[1]/@id
        signature: >-
          self::*[not($is-type-name or $is-cut)]/div[1]/descendant::table[@class = 'memname']
          | (self::*[$is-cut]/../table[@class = 'memberdecls']/tr[@class = $row][td[2]])[1]/td
        modifier: self::*[not($is-type-name)]/div[1]/descendant::span[has-class('mlabel')][. = 'static']
        without_scope: true
        declaration: self::*[$is-type-name]/div[1]/descendant::table[@class = 'memname']
        # Neither a template's arguments nor a field's first value are its type.
        bases:
          has the type: >-
            self::*[not($keyword or $is-call)]/div[1]/descendant::memname[not(contains(., '(*'))]
            /a[not(preceding-sibling::text()[find(., '[<=[]')])]
          inherited from: >-
            self::*[$keyword = 'typedef' or $keyword = 'using']/div[1]/descendant::memname
            [not(contains(., '('))]/a[not(preceding-sibling::text()[contains(., '<')])]
        source: div[2]/p[@class = 'definition' or starts-with(., 'Definition at')]/a[1]/@href
        deprecated: div[2]/dl[has-class('deprecated')]/dd
        since: div[2]/dl[has-class('since')]/dd
        doc: div[2]/node()

      # Members with no details. The name is bold, or in older versions a link to itself. A
      # template's anchor is in the row above.
      - select: >-
          descendant::table[@class = 'memberdecls']/tr[starts-with(@class, 'memitem:')][td[2]/*]
            [(td | preceding-sibling::tr[1]/td)/a/@id = substring-after(@class, ':')]
        let:
          anchor: substring-after(@class, ':')
          head: normalize-space(td[1])
          name: replace(td[2]/*[1], concat('^(?:\w+(?:', $arguments, ')?::)+'), '')
          is-member: $is-type and not(starts-with($head, 'friend'))
          keyword: find($head, '^(#define|typedef|using|enum)\b')
          is-call: not($keyword) and starts-with(td[2]/*[1]/following-sibling::text(), ' (')
          is-type-name: boolean($keyword)
        when: td[2]/node()[1][self::*] and not(find($head, '^(friend )?(class|struct)$'))
        kind: *kind
        language: $language
        name: $name
        module: >-
          if($page-kind, $module,
            find(replace(td[2]/*[1], concat($arguments, '(?=::)'), ''), '^([\w:]+?)::(?:operator\b.*|~?\w+)$'))
        parent: if($is-member, $class, '')
        owner: if($is-member, $owner, '')
        anchor: $anchor
        # A file's page repeats these from their namespace's.
        minor: contains($title, ' File Reference') and contains(td[2]/*[1], '::')
        signature: td[not($keyword)]
        declaration: td[$keyword]
        bases:
          has the type: >-
            td[1][not($keyword or $is-call or contains(., '(*'))]
            /a[@href][not(preceding-sibling::text()[contains(., '<')])]
          inherited from: >-
            self::*[$keyword = 'typedef' or $keyword = 'using'][not(contains(., '('))]
            /td/a[@href][not(preceding-sibling::text()[contains(., '<')])]
        without_scope: true
        doc: following-sibling::tr[1][starts-with(@class, 'memdesc')]/td[2]/node()[not(self::br)]

      # Fields with no details that have a nameless type, or lie in one. Before 1.18 the summary
      # spells that type out, in rows of one cell.
      - select: >-
          descendant::table[@class = 'memberdecls'][$is-type]/tr[starts-with(@class, 'memitem:')]
            [not(td[2]) or starts-with(td, '}') or @class = 'memitem:' and td[1]/a/@id]/td/b
        let:
          row: ../../@class
          opening: (../../preceding-sibling::tr[@class = $row][not(td[2])])[1]
        when: ../../td/a/@href or not(find(../../td, '^(class|struct|union)$'))
        kind: field
        language: $language
        name: .
        parent: $class
        owner: $owner
        anchor: first(../../td/a/@id, ../../preceding-sibling::tr[not(td[2])]/td/a[concat('memitem:', @id) = $row]/@id)
        signature: concat($opening, ' ', if($opening, '...', ''), ' ', ../../td[1], ' ', ../../td[2])
        doc: ../../following-sibling::tr[1][starts-with(@class, 'memdesc')]/td[2]/node()[not(self::br)]

      - select: descendant::record
        let: &record
          head: ancestor-or-self::record/div[1]/descendant::memname
          full: replace(replace(substring-after($head, ' '), concat($arguments, '|', $made-up), ''), '\.', '::')
          # What is around it may be a class or a namespace, but C has no namespaces.
          around: if($is-cpp, find($full, '(.*)::'), '')
          own: if($around, substring-after($full, concat($around, '::')), $full)
        when: not(find($head, '__unnamed\d*__$'))
        kind: substring-before($head, ' ')
        language: $language
        name: find($own, '[^:]*$')
        module: first($around, $module)
        parent: find($own, '(.*)::')
        anchor: preceding-sibling::a[1]/@id
        declaration: concat(substring-before($head, ' '), ' ', $full)
        doc: div[2]/div[@class = 'textblock']/node()

      - select: descendant::record/div[2]/table[@class = 'fieldtable']/tr[td[@class = 'fieldname']]
        let: *record
        when: not(contains(td[2], '__unnamed'))
        kind: field
        language: $language
        name: find(td[2], '\w+')
        module: first($around, $module)
        parent: $own
        anchor: td[1]/a/@id
        signature: td[position() < 3]
        doc: td[3]/node()

      - select: descendant::member/div[2]/table[@class = 'fieldtable']/tr/td[@class = 'fieldname'][.//a/@id]
        let:
          head: ancestor::member/div[1]/descendant::memname
          enum: >-
            find($head, '^enum (?:class |struct )?(?:.*::)?(\w+)(?: : .*)?$')
        kind: constant
        language: $language
        name: .
        module: if($page-kind, $module, find($head, '^enum (?:class |struct )?([\w:]+)::'))
        parent: replace(concat($class, '::', $enum), '^::|::$', '')
        anchor: descendant::a/@id
        signature: text() | em
        doc: following-sibling::td[@class = 'fielddoc']/node()

      # Enumerators with no description have no anchor, so they take their enum's.
      - select: >-
          descendant::table[@class = 'memberdecls']/tr[starts-with(td, 'enum')]/td[2]
            /b[preceding-sibling::text()[contains(., '{')]]
        let:
          anchor: substring-after(../../@class, ':')
          enum: ../node()[1][self::a or self::b]
          link: ../a[1]/@href
        when: ../../td/a/@id = $anchor or $link = concat('#', $anchor) or $link = concat($file, '#', $anchor)
        kind: constant
        language: $language
        name: .
        module: if($page-kind, $module, find($enum, '(.*)::'))
        parent: replace(concat($class, '::', find($enum, '\w*$')), '^::|::$', '')
        anchor: $anchor
        signature: .
