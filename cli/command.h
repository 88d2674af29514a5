#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/hardware/originals.h"
#include "foucault/jobs/arguments.h"

namespace foucault::cli {

struct Option {
  std::string name;   ///< Such as "threads", or "output,o" to add a one-letter form.
  std::string value;  ///< The placeholder in the help, such as "N"; empty for a flag.
  std::string help;
  /// What is written to the file that it names. The command then takes --force, and does not run if it would
  /// replace what `protect_original` keeps.
  std::optional<Product> writes;
};

using jobs::Arguments;

/// Every command also takes --help, --quiet and --threads.
struct Command {
  /// One word per operand, such as "MODEL SIGNALS"; "FILE..." takes one or more, "[NAME]" may be left out.
  std::string operands;
  std::string description;
  std::string example;
  std::vector<Option> options;
  /// Returns the exit code.
  int (*run)(const Arguments&) = nullptr;
};

struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  Command (*describe)();
};

/// The commands that serve one job, which the help lists under its title.
struct CommandGroup {
  std::string_view title;
  std::vector<CommandEntry> commands;
};

/// In place of `describe`: only foucault-solver has the command.
inline constexpr Command (*in_solver)() = nullptr;

/// Runs the command that argv names, and turns a failure into a message and an exit code.
int dispatch(std::span<const CommandGroup> groups, int argc, char** argv);

/// Replaces this process by foucault-solver with the same arguments.
[[noreturn]] void hand_over_to_solver();

}  // namespace foucault::cli
