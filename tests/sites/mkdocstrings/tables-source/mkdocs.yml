site_name: Shop - fast carts
plugins:
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_source: false
            docstring_section_style: !ENV [STYLE, table]
