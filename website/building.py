"""One build, in order: gather the sources, run Sphinx, check the links, and replace the site."""

import shutil
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

from website import ROOT, SPHINX, BuildError, front_page, lessons, pages, recording, reference
from website.binder import binder_address
from website.caching import download_data
from website.links import broken_links


def build(site: Path, draft: bool = False) -> None:
    """A draft has lessons without outputs, and few frames on its front page."""
    binder = binder_address(ROOT)
    if not draft:
        download_data()
    with tempfile.TemporaryDirectory() as scratch:
        sources, built = Path(scratch, "sources"), Path(scratch, "built")
        pages.write_manual(sources)
        lessons.write(sources, built, binder, executed=not draft)
        reference.write(sources)
        front_page.write(sources, built, recording.DRAFT if draft else recording.FULL, binder)
        print("Writing the pages", flush=True)
        folders = [sources, built, "--conf-dir", SPHINX, "--doctree-dir", Path(scratch, "trees")]
        if build_main([*map(str, folders), "--quiet", "--fail-on-warning"]):
            raise BuildError(
                "Sphinx found the faults above. If a page is not in any toctree, give it a place "
                "in website/sphinx/index.md."
            )
        if broken := broken_links(built):
            raise BuildError("\n".join(["These lead nowhere, or need a network:", *broken]))
        if site.exists():
            shutil.rmtree(site)
        shutil.move(built, site)
