import os
import sys

sys.path.insert(0, os.path.dirname(__file__))

project = "Shop"
version = release = "1.4"
html_title = "Shop v1.4 Manual"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_copy_source = False
html_use_index = False
html_domain_indices = False


def command_name(environment, text, node):
    from sphinx.addnodes import desc_name

    node += desc_name(text, f"shop-admin {text}")
    return text.split()[0]


def setup(app):
    app.add_crossref_type("setting", "setting")
    app.add_crossref_type("templatefilter", "tfilter")
    app.add_object_type("shop-admin", "admin", parse_node=command_name)
