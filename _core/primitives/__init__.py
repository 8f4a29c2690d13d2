"""What exists twice: in a .pyx over the C in c/, and in a .py twin that documents the interface."""
