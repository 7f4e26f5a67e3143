# MkDocs in any theme, and the Python API that mkdocstrings puts on its pages.
#
#   <div class="doc doc-object doc-function">
#     <h3 id="kitchen.Kettle.boil" class="doc doc-heading">
#       <code>boil(cups: int) -&gt; bool</code>
#       <span class="doc doc-labels"><small class="doc doc-label"><code>async</code></small></span>
#     </h3>
#     <div class="doc doc-contents"><p>Heats the water.</p></div>
#   </div>
name: mkdocstrings
language: python
# Only Material names the generator. Its ports to Sphinx keep their files in `_static`.
recognise: >-
  not(head/link[contains(@href, '_static/')]) and (
    head/link[contains(@href, '_mkdocstrings.css')]
    or head/meta[@name = 'generator'][starts-with(@content, 'mkdocs') or starts-with(@content, 'zensical')]
    or head/script[contains(., 'mkdocs_page_name')]
    or (head/link[contains(@href, 'css/base.css')] and head/link[contains(@href, 'css/bootstrap')]
      and descendant::div[has-class('navbar')][has-class('fixed-top') or has-class('navbar-fixed-top')]))
definitions: boolean(descendant::div[has-class('doc-object')]/*[has-class('doc-heading')][@id])
examples: descendant::pre
prose_outside: descendant::div[has-class('doc-object')]

cut:
  - {start: '<details class="mkdocstrings-source"', end: </details>}

steps:
  - step: drop
    select:
      - descendant::a[has-class('headerlink')]
      - descendant::code[has-class('doc-symbol')]
      - descendant::details[has-class('quote')][starts-with(normalize-space(summary), 'Source code in')]

  - step: rename
    tags:
      definition: descendant::div[has-class('doc-object')]

  # The `toc` extension may make a heading's text a link to itself.
  - step: unwrap
    select: descendant::definition/*/a[has-class('toclink')]

  # Each `signature` gives an entry. Where there are overloads, the implementation's gives none.
  - step: rename
    tags:
      heading: descendant::definition/*[@id][has-class('doc-heading') or self::a]
      contents: descendant::definition/div[has-class('doc-contents')]
      signature:
        - descendant::definition/div[has-class('doc-overloads')]/*
        - >-
          descendant::definition[not(div[has-class('doc-overloads')]/*)]
          /*[has-class('doc-signature') or has-class('highlight') or has-class('codehilite') or self::pre]

  - step: split
    let:
      # In "Page - Site", either may have dashes of its own. Most themes show the site's name apart.
      site: >-
        first(descendant::a[has-class('md-logo')]/@title,
          descendant::a[has-class('navbar-brand') or has-class('icon-home')],
          find(head/title, '^(?:.* - )?(.*)'))
    # A motto may follow the name.
    package: >-
      replace(lower-case(replace($site, '(?: [—–|·-]|:) .*', '')), '[^\w.]+', '-')
    root: >-
      find(head/link[@rel = 'stylesheet'][not(contains(@href, '//'))]/@href, '^(?:\.\./)*')
    doc_without: descendant::div[has-class('doc-children')]
    spelling: python
    rules:
      - select: descendant::definition[has-class('doc-module')]/heading
        kind: module
        name: "@id"
        module: "@id"
        anchor: "@id"
        doc: ../contents/node()

      - &member
        select:
          - descendant::definition[not(has-class('doc-module') or signature or div/signature)]/heading
          - descendant::signature
        let:
          id: string(ancestor::definition[1]/heading/@id)
          class: find(ancestor::definition[1]/@class, 'doc-object doc-(\w+)')
          labels: ancestor::definition[1]/heading/span/small
          outermost: ancestor::definition[position() > 1][has-class('doc-class')][last()]/heading/@id
          # A member that is shown without its class is known only by the class's capital.
          module: >-
            if($outermost, find($outermost, '(.*)\.'),
              if($class = 'class' or ancestor::definition[has-class('doc-module')], find($id, '(.*)\.'),
                find($id, '(.*?)(?:\.[A-Z]\w*)*\.[^.]*$')))
          parent: find(substring($id, string-length($module) + 2), '(.*)\.')
          name: find($id, '[^.]*$')
          # A function that returns a tuple may have a row for each of its items.
          results: >-
            ancestor::definition[1]/contents/*[self::table or self::ul]
            [(descendant::th[1] | preceding-sibling::*[1]/self::p)[find(., '^(?:RETURNS|Returns:)$')]]
            /descendant::code[not(ancestor::div[has-class('doc-md-description')])]
            [parent::li or parent::span[has-class('doc-returns-annotation')]
              or parent::td[count(following-sibling::td) = 1]
                [not(../td/p/span[has-class('doc-returns-annotation')])]]
        when: $class != 'class' and $class != 'type_alias'
        name: $name
        kind: >-
          if(contains($labels, 'property'), 'property',
            if($class = 'attribute',
              if($parent, 'attribute', if(find($name, '[a-z]'), 'variable', 'constant')),
              if($parent, 'method', 'function')))
        anchor: $id
        module: $module
        parent: $parent
        signature: &heading >-
          self::signature | self::heading/code | self::heading/span[has-class('doc-object-name')]
        modifier: >-
          ancestor::definition[1]/heading/span
          /small[. = 'staticmethod' or . = 'classmethod' or . = 'async' or . = 'property'][last()]
        # By default only the docs show types: in a table or a list, as the style and theme have it.
        parameters:
          select: >-
            ancestor::definition[1]/contents/*[self::table or self::ul]
            [(descendant::th[1] | preceding-sibling::*[1]/self::p)
              [find(., '^(?:PARAMETER|(?:Other )?Parameters:|Keyword Args:)$')]]
            /descendant::*[self::li or self::tr[td/code]][not(ancestor::div[has-class('doc-md-description')])]
          name: string(descendant::code)
          type: string(self::li/code | td[2]/code | td/p/span[has-class('doc-param-annotation')]/code)
        result: >-
          if(find($results, '[^,|] [^|]'),
            concat('tuple[', replace($results, '(?<![,|]) (?!\|)', ', '), ']'), $results)
        without_scope: true
        doc: ancestor::definition[1]/contents/node()
        deprecated: ancestor::definition[1]/contents/*[has-class('deprecated')]/p[not(@class)]

      - <<: *member
        when: $class = 'class' or $class = 'type_alias'
        kind: if($class = 'class', 'class', 'type')
        signature: ""
        declaration: *heading
        modifier: if($class = 'class', 'class', 'type')
        bases:
          # Each base is one `code`. One that has no link has its whole name as a title.
          inherited from:
            - ancestor::definition[1]/contents/p[has-class('doc-class-bases')]/code/node()[1][self::a]
            - >-
              ancestor::definition[1]/contents/p[has-class('doc-class-bases')]/code
              /node()[1][self::span]/@title
            - ancestor::definition[1]/contents/p[has-class('doc-class-bases')]/code[not(*)]
