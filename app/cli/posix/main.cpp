#include "cli/program.h"

int main(int argc, char** argv) { return stillpoint::engine::app::run_program(argc, argv); }
