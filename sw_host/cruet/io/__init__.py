"""Files and streams: read whole, written whole or not at all."""
