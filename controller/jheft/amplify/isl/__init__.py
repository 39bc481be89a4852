"""The ISL compiler. Other packages use only `compiler`; docs/isl.md describes the language."""
