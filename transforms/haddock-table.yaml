# Haddock 0.6 to 2.7, where an entry is a run of table rows with nothing around it.
#
#   <TR><TD CLASS="decl"><A NAME="v:boil"></A><B>boil</B> :: Kettle -&gt; IO ()</TD></TR>
#   <TR><TD CLASS="doc">Heats the water.</TD></TR>
#   <TR><TD CLASS="s15"></TD></TR>
name: haddock-table
language: haskell
# Its anchors nest, and some hold a raw '>'.
parser: html5lib
recognise: body/table[@class='vanilla']/tr/td[@class='topbar']
definitions: boolean(//td[@class='decl' or @class='declname']/a[@name])
skip: [src/*.html, doc-index*.html, mini_*.html, frames.html, index-frames.html]

steps:
  - step: page
    name: keep the rows
    package: body/table/tbody/tr/td[@class='topbar']/table/tbody/tr/td[@class='title']
    module: body/table/tbody/tr/td[@class='modulebar']/table/tbody/tr/td/font
    select: body/table/tbody/tr

  # The synopsis has the same cells as the definitions, but it has no anchors.
  - step: drop
    name: drop the synopsis
    select: tr[td[@class='body']][preceding-sibling::tr[td[@class!='s15']][1]/td[@class='section1'] = 'Synopsis']

  - step: lift
    name: lift class methods
    select: >-
      tr/td/table/tbody/tr[td[@class='section4'][. = 'Methods' or . = 'Associated Types']]
      /following-sibling::tr[1]/td/table
    out_of: ancestor::tr[parent::page]

  - step: unwrap
    name: unwrap source-link tables
    select:
      - .//table[@class='declbar']
      - .//table[@class='declbar']/tbody
      - .//table[@class='declbar']/tbody/tr
      - .//td[@class='declname']

  - step: rename
    name: name the parts
    tags:
      description: >-
        tr[td[@class='section1'][. = 'Description' or /page/@module = '']][1]
        /following-sibling::tr[1]/td[@class='doc']
      declaration: tr/td[@class='decl' or @class='topdecl']
      method: table/tbody/tr/td[@class='decl' or @class='topdecl'][not(span[. = 'type' or . = 'data'])]
      associated: table/tbody/tr/td[@class='decl' or @class='topdecl'][span[. = 'type' or . = 'data']]
      source: .//td[@class='declbut']/a[. = 'Source']
      instance: .//div[starts-with(@id, 'i:')]/table/tbody/tr/td[1]
      constructor: .//tr[td[@class='section4'] = 'Constructors']/following-sibling::tr[1]/td/table/tbody/tr/td[@class='arg']
      field: .//td[@class='body'][@colspan]/table/tbody/tr/td[@class='arg']
      # An entry without docs has no row for them, so a spacer must end each entry.
      spacer: .//td[@class='s15' or (@class='s8' and ancestor::table[1]/parent::page)]

  - step: rename
    name: reduce data and type definitions
    tags:
      argument: .//td[@class='arg']
      argument-doc: .//td[@class='rdoc'][preceding-sibling::td[@class='arg']]
      doc:
        - .//td[@class='doc' or @class='ndoc']
        - .//td[@class='rdoc'][preceding-sibling::constructor or preceding-sibling::field]

  - step: lift
    name: keep source links with their declarations
    select: .//td[@class='declbut']/source
    out_of: parent::td

  - step: drop
    name: drop buttons
    select: .//td[@class='declbut']

  - step: flatten
    keep: [description, declaration, method, associated, constructor, field, instance,
           argument, argument-doc, doc, spacer]

  - step: join-signature
    name: join multi-row signatures

  - step: group
    name: group rows
    start: [declaration, method, associated, constructor, field, instance]
    members: [doc]

  - step: split-haddock
    name: split
