"""Where public files come from: a folder of the user's, the cache, or one checked download."""

import os
import tomllib
from pathlib import Path

import platformdirs

from regulab.runtime import RegulabError

SOURCES: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_name("sources.toml").read_text(encoding="utf-8")
)
TIMEOUT_SECONDS = 5


class DataUnavailable(RegulabError):
    """A public file is not on this computer and could not be downloaded."""


def fetch(name: str) -> Path:
    """The path of a file listed in sources.toml.

    A copy in the folder that REGULAB_DATA names is used as it is, and never written to. Otherwise
    the file is downloaded once, checked against its hash, and kept in the user's cache.
    """
    folder = os.environ.get("REGULAB_DATA")
    if folder and (copy := Path(folder, name).expanduser()).is_file():
        return copy

    import pooch

    pooch.get_logger().setLevel("WARNING")  # a notebook would show its remarks as red errors
    url = SOURCES[name]["url"]
    try:
        return Path(
            pooch.retrieve(
                url,
                known_hash=SOURCES[name]["sha256"],
                fname=name,
                path=platformdirs.user_cache_path("regulab") / "data",
                downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS),
            )
        )
    except (OSError, ValueError) as error:
        # pooch raises a plain ValueError for a wrong hash. Errors of requests are OSErrors.
        cause = "its checksum was wrong" if type(error) is ValueError else type(error).__name__
        raise DataUnavailable(
            f"Could not download {name} ({cause}). Connect to the internet and try again, or save "
            f"{url} in a folder and set the environment variable REGULAB_DATA to that folder."
        ) from error
