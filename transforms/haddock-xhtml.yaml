# Haddock 2.8 and later.
#
#   <div id="interface"><div class="top">
#     <p class="src"><a id="v:boil" class="def">boil</a> :: Kettle -&gt; IO ()</p>
#     <div class="doc"><p>Heats the water.</p></div>
#   </div></div>
name: haddock-xhtml
language: haskell
recognise: body/div[@id='package-header']
definitions: boolean(body/div/div[@id='interface']/div[@class='top']/p/a[@class='def'])
skip: [src/*.html, doc-index*.html, mini_*.html, frames.html, index-frames.html]

# Most of a page's bytes repeat what it says elsewhere. The steps ignore these stretches anyway;
# cutting them before parsing only saves time and memory.
cut:
  - {start: '<div id="synopsis"><details', end: </details></div>}
  - {start: '<div class="subs methods"><p class="caption">Methods</p><p class="src"><a href=', end: </div>}
  - {start: '<div class="src"><span class="keyword">type</span>', end: </div>}
  - {start: '<span class="instance details-toggle-control', end: </span>}
  - {start: '<summary class="hide-when-js-enabled">', end: </summary>}

steps:
  - step: page
    name: keep the interface
    package: body/div[@id='package-header']/*[@class='caption']
    module: body/div/div[@id='module-header']/p[@class='caption']
    select:
      - body/div[@id='package-header']/ul/li/a[normalize-space() = 'Source']
      - body/div/div[@id='description']/div[@class='doc']
      - body/div/div[@id='interface']/div[@class='top']
      - body/div/div[@id='interface']/div[@id='section.orphans']

  - step: unwrap
    name: unwrap line-break hints
    select: descendant::span[@class='breakable' or @class='unbreakable']

  - step: drop
    name: drop controls and default signatures
    select:
      - descendant::summary
      - div/div/div[@class='subs default']

  - step: plain-math
    select: descendant::span[@class='mathjax']

  - step: rename
    name: name the parts
    tags:
      source: a
      description: div[@class='doc']
      declaration: div[@class='top']/p[@class='src']
      method: div/div[@class='subs methods']/p[@class='src']
      associated: div/div[@class='subs associated-types']/p[@class='src']
      constructor: div/div[@class='subs constructors']/table/tr/td[@class='src']
      bundled: div/div[@class='subs bundled-patterns']/table/tr/td[@class='src']
      field:
        - div/div/table/tr/td/div[@class='subs fields']/ul/li/dfn
        - div/div/table/tr/td/div[@class='subs fields']/dl/dt
      argument:
        - div/div[@class='subs arguments']/table/tr/td[@class='src']
        - div/div/div[@class='subs arguments']/table/tr/td[@class='src']
      argument-doc:
        - div/div[@class='subs arguments']/table/tr/td[@class='doc']
        - div/div/div[@class='subs arguments']/table/tr/td[@class='doc']
      doc:
        - div[@class='top']/div[@class='doc']
        - div/div[@class='subs methods' or @class='subs associated-types']/div[@class='doc']
        - div/div[@class='subs constructors' or @class='subs bundled-patterns']/table/tr/td[@class='doc']
        - div/div/table/tr/td/div[@class='subs fields']/ul/li/div[@class='doc']
        - div/div/table/tr/td/div[@class='subs fields']/dl/dd[@class='doc']
      instance: div/div[@class='subs instances']/*/table/tr/td[1][not(@colspan)]
      orphan: div[@id='section.orphans']/table/tr/td[1][not(@colspan)]
      defined-in: div/div[@class='subs instances']/details/table/tr/td/details/p
      family-instance: div/div/descendant::div[@class='src']

  - step: flatten
    keep: [source, description, declaration, method, associated, constructor, bundled, field,
           argument, argument-doc, doc, instance, orphan, defined-in, family-instance]

  - step: join-signature
    name: join multi-row signatures

  - step: group
    name: group rows
    start: [declaration, method, associated, constructor, bundled, field, instance, orphan, family-instance]
    members: [doc, defined-in]

  - step: split-haddock
    name: split
