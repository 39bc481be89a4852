"""Builds what the jheft package bundles. Uses only the standard library, so it runs before anything is installed."""
