# Sphinx, in any theme: the Python and C domains.
name: sphinx
language: python
recognise: head/link[contains(@href, '_static/')] or head/script[contains(@src, '_static/')]
definitions: boolean(descendant::dl[has-class('py') or has-class('c')]/dt[@id])
prose_outside: descendant::dl[has-class('py') or has-class('c')]
skip: [_modules/**, _sources/**, genindex*.html, py-modindex.html]

steps:
  - step: drop
    select: descendant::a[has-class('headerlink')]

  - step: split
    root: substring-before((head/link/@href | head/script/@src)[contains(., '_static/')], '_static/')
    doc_without: descendant::dl[has-class('py') or has-class('c')]
    rules:
      - select: descendant::dl[has-class('py')]/dt
        let:
          id: first(@id, preceding-sibling::dt[@id][1]/@id)
          kind: find(../@class, 'py (\w+)')
          is-member: $kind = 'method' or $kind = 'attribute' or $kind = 'property'
          above: find($id, '(.*)\.')
        name: descendant::*[has-class('descname')]
        kind: $kind
        anchor: $id
        module: first(if($is-member, find($above, '(.*)\.'), $above), 'builtins')
        parent: if($is-member, find($above, '[^.]*$'), '')
        signature: .
        doc: following-sibling::dd[1]/node()
