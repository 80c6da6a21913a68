"""The host's processor time for a message in a batch, beside that of release 0.2.0."""
