# Any other page, as one entry for each heading. PDF and plain text are first written as HTML.
#
#   <nav><a href="index.html">Home</a></nav>
#   <main>
#     <h2 id="descaling">Descaling</h2>
#     <p>Fill the kettle with vinegar and leave it overnight.</p>
#   </main>
name: prose
language: prose
recognise: not(find(head/title, '^(Index of|Directory listing for) /'))
skip: [robots.txt]

steps:
  - step: drop
    name: drop menus, footers and controls
    select:
      - >-
        body/descendant::*[self::script or self::style or self::noscript or self::template
        or self::nav or self::footer or self::select or self::svg]
      - body/descendant::button[not(parent::h1 or parent::h2 or parent::h3 or parent::h4)]
      - body/descendant::header[not(ancestor::main or ancestor::article or descendant::h1)]
      - body/descendant::aside[not(ancestor::main or ancestor::article)]
      - >-
        body/descendant::*[@role = 'navigation' or @role = 'search' or @role = 'banner' or @role = 'contentinfo'
        or ((@hidden or @aria-hidden = 'true') and not(@role = 'tabpanel'))][not(descendant::h1)]
      # Before those tags and roles, people said it with names.
      - >-
        body/descendant::*[self::div or self::ul or self::p or self::table or self::td]
        [@id or @class][not(has-class('section'))]
        [find(lower-case(concat(@id, ' ', @class)),
        '(?:^| )(?:(?:top|side|main|site|doc|page)[-_]?)?(?:nav(?:bar|igation|header|footer)?|menu|footer|sidebar|banner|breadcrumbs?|toc|toctree-wrapper)(?: |$)')]
        [not(descendant::main or descendant::*[@role = 'main'] or (descendant::h1 and count(descendant::p) > 1))]
      - body/descendant::a[@href][string-length(normalize-space()) = 1][contains('¶#§🔗', normalize-space())]
      - body/descendant::a[has-class('headerlink')]

  - step: sections
    content: ["(descendant::*[@role = 'main'] | descendant::main)[1]", body]
    # What follows a dash or a bar is the name of the site.
    title: first(replace(head/title, ' [—–|·] .*', ''), descendant::h1)
    language: >-
      first(@lang, @*[name() = 'xml:lang'], head/meta[lower-case(@http-equiv) = 'content-language']/@content,
      body/@lang, body/div/@lang)
    keywords: head/meta[lower-case(@name) = 'keywords' or lower-case(@name) = 'description']/@content
    terms: descendant::dfn | descendant::dt[@id]
