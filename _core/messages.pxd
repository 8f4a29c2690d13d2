# Nothing is declared. A union's trials raise for values that fit, so this is compiled so that they run no bytecode.
