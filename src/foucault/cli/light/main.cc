#include "foucault/cli/commands.h"

int main(int argc, char** argv) {
  using namespace foucault::cli;
  const std::vector<CommandEntry> commands{};
  return dispatch(commands, argc, argv);
}
