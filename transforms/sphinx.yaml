# Sphinx 1.x to 9, in any theme: the Python and C domains.
#
#   <dl class="py function">
#     <dt id="kitchen.boil"><span class="sig-name descname">boil</span>(<em>cups</em>)</dt>
#     <dd><p>Heats the water.</p>
#       <dl class="field-list">
#         <dt>Parameters</dt><dd><p><strong>cups</strong> (<em>int</em>) – How much.</p></dd>
#         <dt>Return type</dt><dd><p>bool</p></dd>
#       </dl></dd>
#   </dl>
name: sphinx
language: python
recognise: >-
  head/link[starts-with(@href, '_static/') or contains(@href, '/_static/')]
  or head/script[starts-with(@src, '_static/') or contains(@src, '/_static/')]
definitions: boolean(descendant::dl[has-class('py') or has-class('c')]/dt[@id][*[has-class('descname')]])
examples: descendant::pre
prose_outside: &definitions >-
  descendant::dl[has-class('py') or has-class('c') or (@class and contains(
    ' function class exception method classmethod staticmethod attribute data type member macro var ',
    concat(' ', @class, ' ')))]
skip: [_modules/**, _sources/**, genindex.html, genindex-*.html, genindex/index.html]

# A long signature has a list of parameters within its `dt`, which would end the `dt` early.
cut:
  - {start: "<dl>\n<dd", end: ">"}
  - {start: "</dd>\n<dd", end: ">"}
  - {start: "</dd>\n</dl>\n\n<span class=\"sig-paren", end: ">"}

steps:
  - step: drop
    select: descendant::a[has-class('headerlink')]

  - step: rename
    tags:
      definition: *definitions

  # Before Sphinx 3 a list's class does not name the domain, so the id has to.
  - step: rename
    tags:
      c-heading: descendant::definition[has-class('c') or dt[starts-with(@id, 'c.')]]/dt
      py-heading: >-
        descendant::definition[not(has-class('c') or dt[starts-with(@id, 'c.') or starts-with(@id, '_CPP')])]/dt
      # Sphinx's own link, and that of the linkcode extension.
      source-link: descendant::definition/dt/a[span[has-class('viewcode-link')]]

  - step: split
    let:
      # "Page — Project 1.2 documentation". Dashes within the page's own title come earlier.
      site: >-
        first(find(head/link[@rel = 'search']/@title, '^Search within (.*) [Dd]ocumentation$'),
          find(head/title, '^(?:.* [—–-] )?(\D.*?) [Dd]ocumentation(?: \(.*\))?$'))
      modules: descendant::*[starts-with(@id, 'module-')]/@id
      first-module: find($modules, '^module-(\S+)')
    package: replace(lower-case(replace($site, ' v?\d\S*$', '')), '[^\w.]+', '-')
    version: first(find($site, ' v?(\d\S*)$'), find(head/title, 'ocumentation \(v?(\d\S*)\)$'))
    root: >-
      substring-before((head/link/@href | head/script/@src)[contains(., '_static/')][not(contains(., '//'))],
        '_static/')
    doc_without: descendant::definition
    # For C too, whose headings are laid out in the same way and should keep their author's spaces.
    spelling: python
    rules:
      # The id is on the module's section, or on an empty element where its text begins.
      - select: descendant::*[starts-with(@id, 'module-')][self::section or self::div or self::span or self::p]
        let:
          name: substring-after(@id, 'module-')
          is-section: self::section or has-class('section')
        # A section with a title like "Module contents" has such an id too.
        when: >-
          find($name, '^[\w.]+$') and not(
            lower-case((. | self::span/..)/*[self::h1 or self::h2 or self::h3 or self::h4 or self::h5])
            = concat('module ', $name) and not(self::span or span[@id]))
        kind: module
        name: $name
        module: $name
        anchor: "@id"
        doc: (self::*[not(self::span)]/p | self::span/following-sibling::p)[position() <= 3]
        # Its own box comes before any member. One that has other code as its subject is not its own.
        deprecated: >-
          (self::*[$is-section]/* | self::*[not($is-section)]/following-sibling::* | self::div)
          [self::definition or starts-with(@class, 'deprecated')
            or (starts-with(@id, 'module-') and @id != concat('module-', $name))]
          [1][starts-with(@class, 'deprecated')]
          [not(p[1]/*[2][descendant-or-self::code][. != $name]
            [find(preceding-sibling::node()[1], '^(?:The|Deprecated .*:)?$')])]
        # Further down, a box that says more than a version tells of one feature.
        since: >-
          find((self::*[$is-section]/* | self::*[not($is-section)]/following-sibling::* | self::div)
            [self::definition or (starts-with(@id, 'module-') and @id != concat('module-', $name))
              or (has-class('versionadded') and (not(preceding-sibling::p[2]) or find(., '^[^:]*$')))]
            [1][has-class('versionadded')], '\d+(?:\.\d+)*')

      - &python
        select: >-
          descendant::definition[not(has-class('class') or has-class('exception') or has-class('type'))]
          /py-heading
        let:
          # Only the first of several overloads has an id. With none at all, this is a repeat.
          id: first(@id, preceding-sibling::py-heading[@id][1]/@id, ../py-heading/@id)
          name: string(*[has-class('descname')])
          directive: find(../@class, '^(?:py )?(\w+)')
          prefix: find(*[has-class('descclassname')][. != '@'], '(.*)\.$')
          outermost: >-
            ancestor::definition[position() > 1][has-class('class') or has-class('exception')][last()]
            /py-heading[@id][1]/@id
          # A name that is defined twice gets a number for an id.
          above: >-
            if(find($id, '^id\d+$'),
              first($outermost, if($first-module and $prefix and not(starts-with($prefix, $first-module)),
                concat($first-module, '.', $prefix), first($prefix, $first-module))),
              find($id, '(.*)\.'))
          is-nested: $outermost and starts-with(concat($above, '.'), concat($outermost, '.'))
          is-member: >-
            not(contains(concat($modules, ' '), concat('module-', $above, ' '))) and (
              contains($directive, 'method') or $directive = 'attribute' or $directive = 'property'
              or ($prefix != $above and find($prefix, '^[A-Z]')))
          module: if($is-nested, find($outermost, '(.*)\.'), if($is-member, find($above, '(.*)\.'), $above))
          parent: find(substring($above, string-length($module) + 1), '[^.].*')
        when: $id
        name: find($name, '[^.]*$')
        # Extensions add directives such as `pydantic_model`, whose last word is the kind.
        kind: >-
          if(contains($directive, 'method') or $directive = 'function', if($parent, 'method', 'function'),
            if($directive = 'data', if(find($name, '[a-z]'), 'variable', 'constant'),
              find($directive, '[^_]*$')))
        anchor: $id
        module: first($module, 'builtins')
        parent: $parent
        signature: &heading node()[not(self::source-link or has-class('descclassname'))]
        # Types may be given in the fields below a heading instead.
        parameters:
          select: >-
            following-sibling::dd[1]/dl[starts-with(@class, 'field-list')][1]
            /dd[preceding-sibling::dt[1][starts-with(., 'Param')]]
            /descendant::strong[starts-with(following-sibling::text(), ' (')]
          name: string()
          type: >-
            find(.., '^\S+ \(([^()]*)\)(?: –|$)')
        result: >-
          string(following-sibling::dd[1]/dl[starts-with(@class, 'field-list')][1]
            /dt[starts-with(., 'Return type')][not(following-sibling::dt[starts-with(., 'Param')])]
            /following-sibling::dd[1])
        doc: following-sibling::dd[1]/node()
        source: source-link/@href
        deprecated: &deprecated following-sibling::dd[1]/*[starts-with(@class, 'deprecated')][1]
        since: &since find(following-sibling::dd[1]/*[has-class('versionadded')], '\d+(?:\.\d+)*')

      - <<: *python
        select: >-
          descendant::definition[has-class('class') or has-class('exception') or has-class('type')]
          /py-heading
        signature: ""
        declaration: *heading
        bases:
          inherited from:
            # autodoc's "Bases: A, B[C]", or "class X (A, B)" in a box. C is within brackets.
            - >-
              following-sibling::dd[1]/p[1][starts-with(., 'Bases:')]/*
              [count(preceding-sibling::text()[contains(., '[')])
                <= count(preceding-sibling::text()[contains(., ']')])]
            - following-sibling::dd[1]/div[has-class('class-bases')]/p[2]/*[position() > 1]
            # Docs that are written by hand say "A subclass of A and B", or "An A subclass".
            - >-
              following-sibling::dd[1]/p[1]/*[descendant-or-self::code[has-class('py')]][
                (. | self::*[find(preceding-sibling::node()[1], '^,? ?and$')]/preceding-sibling::*[1])
                [find(preceding-sibling::node()[1], '(?i)(?<!not a )(?<!are )\b(?:subclass of|derive[ds] from|inherits(?: from)?|extends)(?: the)?(?: built-in)?$')]
                or (find(preceding-sibling::node()[1], '(?:^A|(?:,|\bis|instance of) a)n?$')
                  and find(following-sibling::node()[1], '^subclass\b'))]

      - &c
        select: >-
          descendant::definition[has-class('function') or has-class('member') or has-class('var')]
          /c-heading
        let:
          id: first(@id, preceding-sibling::c-heading[@id][1]/@id)
          directive: find(../@class, '^(?:c )?(\w+)')
          parent: find($id, '^c\.(.*)\.')
        when: $id
        language: c
        name: find(descendant::*[has-class('descname')], '[^.]*$')
        kind: if($directive = 'member' or $directive = 'var', if($parent, 'field', 'variable'), $directive)
        anchor: $id
        parent: $parent
        signature: *heading
        doc: following-sibling::dd[1]/node()[not(has-class('refcount') or has-class('stableabi'))]
        deprecated: *deprecated
        since: *since

      - <<: *c
        select: >-
          descendant::definition[not(has-class('function') or has-class('member') or has-class('var'))]
          /c-heading
        signature: ""
        declaration: *heading
