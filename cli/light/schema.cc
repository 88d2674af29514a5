#include <fmt/core.h>

#include "foucault/cli/commands.h"
#include "foucault/inspection/keys/key_reference.h"

namespace foucault::cli {

Command schema_command() {
  return {
      "",
      "Prints the JSON schema of a scenario. With it, an editor completes and explains the keys of a file\n"
      "whose first line is '#:schema scenario.schema.json'.",
      "foucault schema > scenario.schema.json",
      {{"markdown", "", "print tables of the keys instead"}},
      [](const Arguments& arguments) {
        fmt::print("{}", arguments.has("markdown") ? scenario_reference() : scenario_schema());
        return 0;
      }};
}

}  // namespace foucault::cli
