"""Rules for shared references."""
