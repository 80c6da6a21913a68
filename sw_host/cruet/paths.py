"""Where sources, builds and tools live, in a checkout and in an installed package."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent

#: A wheel carries a copy of the source folders, laid out as in the checkout.
INSTALLED = (PACKAGE / "sources").is_dir()

#: The folder that holds rtl/, firmware/, sim/ and sw_host/.
ROOT = PACKAGE / "sources" if INSTALLED else PACKAGE.parents[1]

_WRITABLE = (
    Path(os.environ.get("CRUET_CACHE") or platformdirs.user_cache_dir("cruet"))
    if INSTALLED
    else ROOT
)

#: Everything built on demand.
BUILD = _WRITABLE / "build"

#: The conda-forge environment.
TOOLS = _WRITABLE / ".tools"
