# ocamldoc. A definition is a `pre` whose name has an id such as VALmap, and then perhaps a `div.info`.
#
#   <pre><span id="VALboil"><span class="keyword">val</span> boil</span> :
#     <code class="type">kettle -&gt; bool</code></pre>
#   <div class="info"><div class="info-desc"><p>Heats the water.</p></div></div>
name: ocamldoc
language: ocaml
recognise: >-
  head/link[@rel = 'Start' and @href = 'index.html']
  and (head/link[@rel = 'Appendix' and starts-with(@href, 'index_')]
    or head/link[@href = 'style.css'] and head/link[@rel = 'Chapter'])
definitions: boolean(descendant::span[starts-with(@id, 'VAL')])

steps:
  - step: unwrap
    select:
      - descendant::pre/code[not(@class)]
      # The `t` of `type t +=` ends its constructors' types, as plain text like any other type's name.
      - descendant::pre[not(span/@id) and contains(., '+=')]/descendant::a

  - step: rename
    tags:
      spec: descendant::pre[span/@id or following-sibling::*[1]/self::table[@class = 'typetable']]
      info: descendant::div[has-class('info')]
      cases: descendant::table[@class = 'typetable']
      # A constructor or a field. Being a block keeps it apart from the text before it.
      section: descendant::table[@class = 'typetable']/tr/td[2]/code

  # What may stand between a heading and its description.
  - step: drop
    select:
      - descendant::cases/following-sibling::*[1]/self::code[. = '}']
      - descendant::info/preceding-sibling::*[1]/self::br

  - step: split
    let:
      # The title is `Project : Module`, if the project was given one.
      is-front: not(head/link[@rel = 'Up']) and not(descendant::spec) and contains($path, '/index.html')
      project: >-
        if($is-front, head/title, find(head/title, '(.*?) : '))
      page-kind: find(descendant::h1[1][a[starts-with(@href, 'type_')]], '^(Module|Functor|Class) ')
      page: if($page-kind, descendant::h1[1]/a, '')
      class: if($page-kind = 'Class', find($page, '[^.]*$'), '')
      module: if($class, find($page, '(.*)\.'), $page)
      # The page of `module A = B` repeats all of B.
      is-alias: >-
        $page-kind = 'Module' and descendant::spec[1][starts-with(span/@id, 'MODULE')]
          [code[@class = 'type']/a and not(code[@class = 'code'])]
    package: >-
      replace(replace(lower-case($project),
        '\b(the|api|users?(.s)?|guide|reference|manual|documentation|library|version|v?\d+(\.\w+)+)\b|[():,]',
        ''), ' ', '-')
    version: find($project, '\d+(?:\.\w+)+')
    module: $module
    root: "''"
    doc_without:
      - descendant::div[@class = 'info-deprecated']
      - descendant::li[b = 'Since']
      - descendant::ul[not(li)]
    spelling: ocaml
    rules:
      - select: descendant::h1[1][$page-kind and not($class)]
        kind: module
        name: $module
        minor: $is-alias
        deprecated: >-
          ../info[contains(@class, 'top')]/div[@class = 'info-deprecated']/node()[not(@class = 'warning')]
        since: ../info[contains(@class, 'top')]/ul/li[b = 'Since']/text()
        doc: ../info[contains(@class, 'top')]/node()

      - select: descendant::h1[1][$is-front]
        kind: package
        name: .

      - select: descendant::spec[span[starts-with(@id, 'VAL') or starts-with(@id, 'METHOD')
          or starts-with(@id, 'ATT')]]
        kind: >-
          if(starts-with(span/@id, 'METHOD'), 'method',
            if($class, 'attribute', if(contains(code, '->'), 'function', 'value')))
        name: replace(find(span/@id, '^(?:VAL|METHOD|ATT)(.*)'), '^\( ?(.+?) ?\)$', '\1')
        parent: $class
        anchor: span/@id
        signature: node()
        # A method with no arguments is used as a field is: `kettle#timer#start`.
        bases:
          has the type: >-
            self::*[starts-with(span/@id, 'METHOD')]/code[not(find(., '->|\*'))]
            /a[last()][not(following-sibling::node()[normalize-space()])]
        minor: $is-alias
        deprecated: &deprecated >-
          following-sibling::*[1]/self::info/div[@class = 'info-deprecated']/node()[not(@class = 'warning')]
        since: &since following-sibling::*[1]/self::info/ul/li[b = 'Since']/text()
        doc: following-sibling::*[1]/self::info/node()

      # A class is an entry on its own page, and only a link on its module's.
      - select: descendant::spec[span[starts-with(@id, 'TYPE') or starts-with(@id, 'EXCEPTION')]]
        let:
          keyword: find(span, '^\w+')
        when: $keyword != 'class' or $class
        kind: $keyword
        name: find(span/@id, '^(?:TYPE|EXCEPTION)(.*)')
        anchor: span/@id
        declaration: node()
        bases:
          inherited from:
            - self::*[$class]/following-sibling::b[. = 'Inherits']/following-sibling::ul[1]/li/*[1]
            # `class type a = b` and `class a : int -> b` have all that `b` has.
            - self::*[$class]/code[last()][@class = 'type']/a[last()]
        minor: $is-alias
        deprecated: *deprecated
        since: *since
        doc:
          - following-sibling::*[1]/self::info/node()
          - following-sibling::*[1]/self::cases/following-sibling::*[1]/self::info/node()

      - select: descendant::cases/tr[td/section/span/@id]
        kind: if(contains(td[1], '|'), 'constructor', 'field')
        name: find(td/section/span/@id, '^(?:EXTENSION|TYPEELT.*\.)`?(.*)')
        anchor: td/section/span/@id
        signature: td[1] | td/section
        type_head: >-
          ancestor::cases[last()]/preceding-sibling::*[1]/span[@id]
          | ancestor::cases[last()]/preceding-sibling::*[1][not(span/@id)]
        minor: $is-alias
        doc: td/info/node()
