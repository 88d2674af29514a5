#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/hardware/originals.h"
#include "foucault/inspection/keys/keys.h"

namespace foucault::cli {

struct Option {
  std::string name;   ///< Such as "threads", or "output,o" to add a one-letter form.
  std::string value;  ///< The placeholder in the help, such as "N"; empty for a flag.
  std::string help;
  /// What is written to the file that it names. The command then takes --force, and does not run if it would
  /// replace what `protect_original` keeps.
  std::optional<Product> writes;
};

using Words = std::vector<std::string_view>;

/// A parsed command line. A missing or malformed value, or one out of bounds, is an InputError that names
/// the option.
class Arguments {
 public:
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>> options;

  [[nodiscard]] bool has(const std::string& name) const { return options.contains(name); }
  [[nodiscard]] std::string required(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  [[nodiscard]] std::optional<double> number(const std::string& name, const Bounds& bounds = {}) const;
  [[nodiscard]] std::optional<std::size_t> count(const std::string& name, const Bounds& bounds = {}) const;
  /// A fraction such as 0.04, or a percentage such as 4%.
  [[nodiscard]] std::optional<double> share(const std::string& name) const;
  /// Every value of an option that may be repeated.
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  /// The parts of a value such as "a,b", over all uses of the option.
  [[nodiscard]] std::vector<std::string> words(const std::string& name) const;
  /// Of a value that has a form such as "FROM:TO:STEP" or "A,B".
  [[nodiscard]] std::vector<double> numbers(const std::string& name, std::string_view form) const;
  /// The value's place among the allowed words.
  [[nodiscard]] std::optional<std::size_t> choice(const std::string& name, const Words& allowed) const;
  /// The `words`, each of which must be an allowed one.
  [[nodiscard]] std::set<std::string> choices(const std::string& name, const Words& allowed) const;
};

// For one value of an option that may be repeated, or for a piece of a value.

double option_number(const std::string& name, std::string_view typed, const Bounds& bounds = {});
/// The parts of a value that has a form such as "COIL,COIL".
std::vector<std::string> option_parts(const std::string& name, std::string_view typed, std::string_view form);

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
