# Nothing is declared. This runs for each value, and is compiled so that it runs no bytecode.
