"""The token contract: what a format implements, and what can be done with tokens alone."""
