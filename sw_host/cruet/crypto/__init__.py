"""The schemes on the host: libcruet, its algorithms, and their keys."""
