#include <fmt/core.h>

#include "foucault/cli/assets.h"
#include "foucault/cli/commands.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

int run_completion(const Arguments& arguments) {
  const std::string shell = arguments.operands.empty() ? "bash" : arguments.operands[0];
  if (shell != "bash" && shell != "zsh") throw InputError("the shell is '{}'; it must be bash or zsh", shell);
  if (shell == "zsh") fmt::print("autoload -U bashcompinit && bashcompinit\n");
  fmt::print("{}", assets::completion);
  return 0;
}

}  // namespace

Command completion_command() {
  return {"[SHELL]",
          "Prints a script that completes commands and options in bash (the default) or zsh.",
          "source <(foucault completion)",
          {},
          run_completion};
}

}  // namespace foucault::cli
