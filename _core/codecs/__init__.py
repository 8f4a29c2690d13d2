"""All that runs for each value. `shapeshift.mapping` assembles these into one tree for each type."""
