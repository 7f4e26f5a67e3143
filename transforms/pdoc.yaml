# pdoc, and its fork pdoc3. Each page is one module, and the first word of its name is the package.
#
#   <div id="Kettle.boil" class="classattr">
#     <div class="attr function">
#       <span class="def">def</span> <span class="name">boil</span>
#       <span class="signature">(self, cups: int) -> bool:</span>
#     </div>
#     <div class="docstring"><p>Heats the water.</p></div>
#   </div>
#
# pdoc3 has lists instead:
#
#   <dt id="kitchen.Kettle.boil">
#     <code class="name">def <span class="ident">boil</span>(self, cups: int) ‑> bool</code>
#   </dt>
#   <dd><div class="desc"><p>Heats the water.</p></div></dd>
name: pdoc
language: python
recognise: head/meta[@name = 'generator'][starts-with(@content, 'pdoc')]
definitions: >-
  boolean(descendant::*[@id]/div[has-class('attr')][not(has-class('module'))]
    or descendant::dt[@id]/code[has-class('name')])

cut:
  - {start: '<details class="source">', end: </details>}

steps:
  # A value such as `<Lid.CORK: 1>` is no Python, and pdoc itself hides a long one.
  - step: drop
    select:
      - descendant::div[has-class('attr')]/label
      - descendant::span[has-class('default_value')][contains(., '<') or string-length() > 100]

  # libxml2 puts all that follows a `wbr` inside it.
  - step: unwrap
    select: descendant::wbr

  - step: split
    let:
      module: >-
        replace(first(descendant::h1[has-class('modulename')],
          descendant::article[@id = 'content']/header/h1[has-class('title')]/code), '\s', '')
      # pdoc3 keeps a package's page in that package's folder, and writes nothing above the first.
      below-root: >-
        if(descendant::article[@id = 'content']/header/h1[starts-with(., 'Module')],
          find($module, '(.*)\.'), $module)
    package: find($module, '[^.]*')
    module: $module
    root: replace(replace($below-root, '[^.]', ''), '\.', '../')
    spelling: python
    respell:
      '\xa0': " "
      " ?‑> ?": " -> "
      '^(?:var|prop) |^((?:async |static |classmethod )*)def ': '\1'
      # How Python prints some annotations.
      "ForwardRef\\('([^']*)'\\)|<class '([^']*)'>": '\1\2'
      '^(class \w+) \(': '\1('
      '^(\w+) : ': '\1: '
      '^([^(]*\()(?:self|cls)(?:, |(?=\)))': '\1'
      "(?::| =)$": ""
    rules:
      - select: descendant::section[has-class('module-info') or @id = 'section-intro']
        name: $module
        kind: module
        doc: div[has-class('docstring')]/node() | self::*[@id]/node()

      - &member
        select: descendant::*[@id]/div[has-class('attr')][has-class('function') or has-class('variable')]
        let:
          name: find(../@id, '[^.]*$')
          parent: find(../@id, '(.*)\.')
        name: $name
        kind: >-
          if(has-class('function'), if($parent, 'method', 'function'),
            if(span[has-class('def')] = 'type', 'type',
              if($parent, 'attribute', if(find($name, '[a-z]'), 'variable', 'constant'))))
        anchor: ../@id
        parent: $parent
        # The id, because `__init__` is shown under the name of its class.
        signature: ../@id | span[has-class('name')]/following-sibling::node()
        without_scope: true
        modifier: >-
          first(find(div[has-class('decorator')][. = '@staticmethod' or . = '@classmethod'], '\w+'),
            find(span[has-class('def')], '^(?:async|type)'))
        parameters:
          select: >-
            ../div[has-class('docstring')]/h6[find(., '^(?:Arguments|Parameters)')]
            /following-sibling::ul[1]/li
          name: find(., '^[^\s:]+')
          type: >-
            find(., '^\S+ \((.*?)\):')
        doc: ../div[has-class('docstring')]/node()
        deprecated: ../div[has-class('docstring')]/p[em[1][starts-with(., 'Deprecated since')]][1]
        since: find(../div[has-class('docstring')]/p/em[starts-with(., 'New in version')], '\d+(?:\.\d+)*')

      - <<: *member
        select: descendant::*[@id]/div[has-class('attr')][has-class('class')]
        kind: if(span[has-class('base')][find(., '(?:Error|Exception|Warning)$')], 'exception', 'class')
        signature: ""
        declaration: ../@id | ../div[@id = concat(../@id, '.__init__')]/div/span[has-class('signature')]
        modifier: "'class'"
        bases:
          inherited from:
            - span[has-class('base')]/node()[1][self::a]
            - span[has-class('base')][not(node()[1][self::a])]

      - &listed
        select: descendant::dt[@id][code[has-class('name')][not(has-class('class'))]]
        let:
          name: find(@id, '[^.]*$')
          parent: find(substring-after(@id, concat($module, '.')), '(.*)\.')
          word: find(code, '^(?:async )?(\w+)')
        name: $name
        kind: >-
          if($word = 'def', if($parent, 'method', 'function'),
            if($word = 'prop', 'property',
              if($parent, 'attribute', if(find($name, '[a-z]'), 'variable', 'constant'))))
        anchor: "@id"
        parent: $parent
        signature: code/node()
        modifier: if(../preceding-sibling::h3[1] = 'Static methods', 'static', '')
        doc: following-sibling::dd[1]/div[has-class('desc')]/node()
        deprecated: following-sibling::dd[1]/div[has-class('desc')]/div[has-class('deprecated')]

      - <<: *listed
        select: descendant::dt[@id][code[has-class('name')][has-class('class')]]
        kind: >-
          if(following-sibling::dd[1]/ul/li = 'builtins.BaseException', 'exception', 'class')
        signature: ""
        declaration: code/node()
        bases:
          inherited from: >-
            following-sibling::dd[1]/h3[. = 'Ancestors']/following-sibling::ul[1]/li/node()[1]
