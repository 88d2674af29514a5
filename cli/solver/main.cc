#include "foucault/cli/commands.h"

int main(int argc, char** argv) {
  using namespace foucault::cli;
  const std::vector<CommandEntry> commands{
      {"run", "", run_command},           {"check", "", check_command},
      {"simulate", "", simulate_command}, {"fields", "", fields_command},
      {"compare", "", compare_command},   {"virtual-bench", "", virtual_bench_command},
      {"invert", "", invert_command},     {"pod", "", pod_command},
      {"report", "", report_command},
  };
  return dispatch(std::vector<CommandGroup>{{"Commands that solve", commands}}, argc, argv);
}
