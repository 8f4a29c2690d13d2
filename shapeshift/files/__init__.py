"""Files by name: their compression, replacing them safely, and whole values in them."""
