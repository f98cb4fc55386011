"""Sphinx's settings. The sources that it reads are gathered by website/building.py."""

import re
from typing import Any

from sphinx.application import Sphinx

project = "regulab"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_copybutton",
    "website.mathml",
    "website.reference",
]
exclude_patterns = ["notebooks"]  # the lessons as they are downloaded

myst_enable_extensions = ["attrs_block", "dollarmath"]
myst_heading_anchors = 4
nb_execution_mode = "off"
nb_merge_streams = True

default_role = "literal"  # docstrings put code in single backticks
autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented_params"
napoleon_numpy_docstring = False
napoleon_use_ivar = True
napoleon_use_rtype = False
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
pygments_dark_style = "github-dark"
html_title = "regulab"
html_logo = html_favicon = "static/logo.svg"
html_static_path = ["static"]
html_css_files = ["site.css", "workbench.css"]
html_math_renderer = "mathml"
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False
html_theme_options = {
    "top_of_page_buttons": [],
    **{
        f"{theme}_css_variables": {
            f"color-{use}": color
            for use in (
                "brand-primary",
                "brand-content",
                "brand-visited",
                "api-name",
                "api-pre-name",
            )
        }
        for theme, color in (("light", "#00639b"), ("dark", "#6cc0f0"))
    },
}
copybutton_exclude = ".linenos, .gp, .go"


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", _mend_page, priority=900)  # after the theme's


def _mend_page(app: Sphinx, page: str, template: str, context: dict, tree: Any) -> None:
    # Each file delays the page. site.css styles the cells, and the front page shows no code.
    needless = "mystnb|" + ("pygments|copybutton|clipboard" if page == "index" else "workbench")
    for kind in ("css_files", "script_files"):
        context[kind] = [file for file in context[kind] if not re.search(needless, file.filename)]
    # A screen reader needs a level for each heading, and Sphinx gives the sidebar's none.
    sidebar = context["furo_navigation_tree"]
    context["furo_navigation_tree"] = sidebar.replace('"heading"', '"heading" aria-level="2"')
