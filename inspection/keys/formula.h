#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "foucault/inspection/keys/keys.h"

namespace foucault {

/// An expression of the [parameters], such as "2 * r + 0.5". Any number of threads may use one.
class Formula {
 public:
  /// Gives the parameter of that name, or throws.
  using Lookup = std::function<Quantity(const std::string& name)>;

  /// A fault in the text is a KeyError at `path`.
  Formula(std::string text, const Lookup& lookup, const std::string& path);
  ~Formula();

  [[nodiscard]] const std::string& text() const { return text_; }
  /// The ranges and grids that it depends on, also by way of other expressions.
  [[nodiscard]] const Parameters& inputs() const { return inputs_; }
  /// Whether it is only the name of its one input.
  [[nodiscard]] bool is_plain() const { return inputs_.size() == 1 && inputs_[0].name == text_; }
  /// With one value for each of the `inputs`.
  [[nodiscard]] double at(std::span<const double> values) const;

 private:
  struct Evaluator;

  std::string text_;
  Parameters inputs_;
  std::unique_ptr<Evaluator> evaluator_;
};

/// Whether an expression could call a parameter so.
bool is_parameter_name(const std::string& name);

/// Combinations of the parameters' values that cover their grids and ranges, ends included: about `most`.
std::vector<std::vector<double>> trial_values(const Parameters& parameters, std::size_t most);

}  // namespace foucault
