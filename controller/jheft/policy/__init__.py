"""XML policies as typed values."""
