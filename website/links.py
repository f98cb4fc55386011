"""Checks that a built site is whole."""

from html.parser import HTMLParser
from os.path import normpath
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Page(HTMLParser):
    """A page's anchors, and each address that it uses, with the tag that does."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str] = {""}
        self.uses: set[tuple[str, str]] = set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for key, value in attrs:
            if key == "id":
                self.anchors.add(value or "")
            elif key in ("href", "src", "srcset"):
                self.uses.add((tag, value or ""))


def broken_links(site: Path) -> list[str]:
    """Each link that leads nowhere, and each picture, script or style that is not in the site."""
    site = site.resolve()
    files = {path for path in site.rglob("*") if path.is_file()}
    pages = {path: _Page(path) for path in files if path.suffix == ".html"}

    def works(page: Path, tag: str, address: str) -> bool:
        parts = urlsplit(address)
        if parts.scheme or parts.netloc:
            return parts.scheme == "data" or (tag == "a" and parts.scheme != "file")
        target = Path(normpath(page.parent / unquote(parts.path))) if parts.path else page
        anchors = pages[target].anchors if target in pages else {""}
        return target in files and unquote(parts.fragment) in anchors

    return sorted(
        f"{path.relative_to(site)}: {address}"
        for path, page in pages.items()
        for tag, address in page.uses
        if not works(path, tag, address)
    )
