#include "coordinator/cli/program.hpp"

int main(int argc, char** argv) { return ktour::run_program({argv + 1, argv + argc}); }
