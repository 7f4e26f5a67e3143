# odoc, from 1.x (dt and dd) through 2.x (div.odoc-spec, tables) to 3.x (lists).
#
#   <div class="odoc-spec">
#     <div class="spec value anchored" id="val-boil">
#       <code><span class="keyword">val</span> boil : kettle -&gt; bool</code>
#     </div>
#     <div class="spec-doc"><p>Heats the water.</p></div>
#   </div>
name: odoc
language: ocaml
# The package list that dune writes has only the style sheet.
recognise: >-
  head/meta[@name = 'generator' and starts-with(@content, 'odoc')]
  or head/link[contains(concat('/', @href), '/odoc.css')]
definitions: boolean(descendant::*[starts-with(@id, 'val-') and starts-with(@class, 'spec')])

steps:
  - step: drop
    select:
      - descendant::nav
      - descendant::a[@class = 'anchor']
      - descendant::span[@class = 'comment-delim']

  - step: rename
    tags:
      spec:
        - descendant::div[@id and starts-with(@class, 'spec ')]
        - descendant::dt[@id and starts-with(@class, 'spec ')]
      # A constructor or a field.
      case:
        - descendant::tr[@id and @class = 'anchored']
        - descendant::li[@id and starts-with(@class, 'def ')]
      info:
        - descendant::div[@class = 'spec-doc' or @class = 'def-doc']
        - descendant::td[@class = 'def-doc' or @class = 'doc']
        - descendant::dt[starts-with(@class, 'spec ')]/following-sibling::*[1]/self::dd

  # The `t` of `type t +=` ends its constructors' types, as plain text like any other type's name.
  - step: unwrap
    select:
      - descendant::spec[contains(@class, 'extension')]/code/descendant::a
      - descendant::case/td

  - step: rename
    tags:
      # `type 'a t`, which has no span of its own in 1.x.
      type-head:
        - descendant::spec[*/case]/code[1][span[1][@class = 'keyword']]
        - descendant::spec[*/case]/code[1]/span[1][not(@class)]
      # Being a block keeps it apart from the text before it.
      section: descendant::case/code

  - step: split
    let:
      # The title is `Name (package.Module.Name)`. Since 3.0 a library may follow the package.
      trail: find(head/title, '\((\S+)\)$')
      package: first(find($trail, '^([^A-Z.][^.]*)\.'), find($trail, '^([^.]+)\.\1(?:\.|$)'))
      below-package: if($package, substring-after($trail, '.'), $trail)
      # A functor's argument is spelled `1-Name`.
      page: replace(find($below-package, '(?:^|\.)([A-Z].*)'), '\.\d+-', '.')
      page-kind: find(descendant::h1[1][code], '^(Module|Parameter|Class) ')
      class: if($page-kind = 'Class', find($page, '[^.]*$'), '')
      module: if($page-kind, if($class, find($page, '(.*)\.'), $page), '')
      # A functor's argument, or the hidden `Library__Module` behind one of dune's aliases.
      is-copy: find($trail, '\.\d+-') or contains($path, '/argument-') or contains($module, '__')
    package: lower-case($package)
    module: $module
    root: find(head/link[@rel = 'stylesheet']/@href, '^(?:\.\./)*')
    doc_without:
      - descendant::li[@class = 'deprecated' or @class = 'since']
      - descendant::ul[not(li)]
      - descendant::dl[count(dt) = 1 and (dt = 'deprecated' or dt = 'since')]
    spelling: ocaml
    rules:
      - select: descendant::h1[1][$page-kind = 'Module' or $page-kind = 'Parameter']
        kind: module
        name: $module
        minor: $is-copy
        deprecated: substring-after(../ul/li[@class = 'deprecated'], 'deprecated')
        doc: following-sibling::*

      - select: descendant::h1[1][$below-package = 'index' and $package]
        kind: package
        name: $package
        doc: following-sibling::p

      # A class is an entry on its module's page, but only its own page says what it inherits.
      - select: descendant::h1[1][$class]
        let:
          # In `inherit element Lib__Dom.event`, the class comes last. Here it has no link.
          unlinked: >-
            ancestor::body/descendant::*[has-class('spec') and has-class('inherit')]
            /descendant::*[self::a or @class = 'xref-unresolved'][last()][not(self::a)]
        when: ancestor::body/descendant::*[has-class('spec') and has-class('inherit')]
        kind: class
        name: $class
        minor: true()
        bases:
          inherited from:
            - >-
              ancestor::body/descendant::*[has-class('spec') and has-class('inherit')]
              /descendant::*[self::a or @class = 'xref-unresolved'][last()][self::a]
            - replace(replace($unlinked, '__\.?(?=[A-Z])', '.'), ' ', ',')

      # A module with a page of its own is an entry there.
      - select: descendant::spec[starts-with(@id, 'module-')]
        let:
          name: find(@id, '[^-]*$')
          full-name: concat($module, '.', $name)
          own-page: concat(if(has-class('module-type'), 'module-type-', ''), $name, '/index.html')
        when: not(code/descendant::a[@href = $own-page])
        kind: module
        name: $full-name
        module: $full-name
        anchor: '@id'
        declaration: code
        minor: &repeated $is-copy or ancestor::details/summary/descendant::a[@href]
        doc: &doc following-sibling::*[1]/self::info/node()

      - select: >-
          descendant::spec[starts-with(@id, 'val-') or starts-with(@id, 'method-')]
        kind: >-
          if(starts-with(@id, 'method-'), 'method',
            if($class, 'attribute', if(contains(substring-after(code, ' : '), '->'), 'function', 'value')))
        name: replace(substring-after(@id, '-'), '^\( ?(.+?) ?\)$', '\1')
        parent: $class
        anchor: '@id'
        signature: code
        # A method with no arguments is used as a field is: `kettle#timer#start`.
        bases:
          has the type: >-
            self::*[has-class('method')]/code[not(find(., '->|\*'))]/descendant::a[last()]
            [. = find(ancestor::code, '\S+$')]
        source: &source a[@class = 'source_link']/@href
        # 1.x has a definition list for these.
        deprecated: &deprecated >-
          following-sibling::*[1]/self::info/ul/li[@class = 'deprecated']/node()[not(@class = 'at-tag')]
          | following-sibling::*[1]/self::info/dl/dt[. = 'deprecated']/following-sibling::dd[1]
        since: &since >-
          following-sibling::*[1]/self::info/ul/li[@class = 'since']/text()
          | following-sibling::*[1]/self::info/dl/dt[. = 'since']/following-sibling::dd[1]
        minor: *repeated
        doc: *doc

      - select: >-
          descendant::spec[starts-with(@id, 'type-') or starts-with(@id, 'exception-')
            or starts-with(@id, 'class-')]
        kind: substring-before(@id, '-')
        name: find(@id, '[^-]*$')
        anchor: '@id'
        declaration: code | type-head
        source: *source
        deprecated: *deprecated
        since: *since
        minor: *repeated
        doc: *doc

      # A row that only names another polymorphic variant defines nothing.
      - select: descendant::case
        let:
          is-field: not(starts-with(normalize-space(section), '|'))
        when: $is-field or not(section/descendant::a) or find(., '^\| ?(`|[^\s.]+ (of|:) )')
        kind: if($is-field, 'field', 'constructor')
        name: find(@id, '^(?:extension-|[^.]*\.)(.*)')
        anchor: '@id'
        signature: section | */case/section
        type_head: ancestor::spec[1]/type-head | ancestor::spec[1]/code/type-head
        minor: *repeated
        doc: info/node()
