"""jheft: see and size the memory of unmodified Java programs. The command line is the public interface."""
