"""Projects for boards, and the core as IP."""
