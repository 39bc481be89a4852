"""TOML files that users write, with the line of everything in them."""
