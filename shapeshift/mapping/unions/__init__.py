"""Rules for slots that may hold one of several types."""
