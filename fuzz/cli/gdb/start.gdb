# Runs a fuzz target up to the guilty statement, for `zvfuzz repro --debug`.
set breakpoint pending on
set print thread-events off
tbreak zvfuzz_before_guilty_statement
run
echo \nStopped just before the guilty statement.\n
echo \  zv-vars         prints the program's global variables\n
echo \  break FUNCTION  stops in the runtime, where `print` shows values as PHP would\n
echo \  continue        runs the statement, then the audit\n
