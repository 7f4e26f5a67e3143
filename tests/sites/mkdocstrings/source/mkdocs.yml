site_name: Larder Tools
plugins:
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: true
            show_signature_annotations: true
            merge_init_into_class: true
            separate_signature: !ENV [SEPARATE, false]
            signature_crossrefs: true
            show_source: !ENV [SOURCE, false]
