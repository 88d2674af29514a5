#include "foucault/cli/commands.h"

int main(int argc, char** argv) {
  using namespace foucault::cli;
  const std::vector<CommandEntry> commands{
      {"simulate", "solve a scenario and write its signals", hand_over_to_solver},
      {"merge", "join the shards of a simulation", merge_command},
  };
  return dispatch(commands, argc, argv);
}
