# Nothing is declared. This is compiled so that no bytecode, and so no other thread, runs while the collector is paused.
