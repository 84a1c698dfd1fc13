"""Reads users' code, without running it, into uses. It knows nothing of releases or issues."""
