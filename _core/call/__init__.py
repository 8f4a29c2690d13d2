"""All that one call remembers, and its roll-back."""
