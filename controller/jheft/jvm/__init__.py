"""Launching JVMs, talking to their agents and reading their process facts."""
