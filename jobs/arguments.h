#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/inspection/keys/keys.h"

namespace foucault::jobs {

using Words = std::vector<std::string_view>;

/// A job's operands and options, as a command line gives them. A missing or malformed value, or one out of
/// bounds, is an InputError that names the option.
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

}  // namespace foucault::jobs
