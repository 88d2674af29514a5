#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "foucault/inspection/keys/meaning.h"
#include "foucault/support/error.h"
#include "foucault/support/numbers.h"
#include "foucault/support/overloaded.h"

// Each key of a scenario is declared once, in a `keys_of` function that binds it to a member of a struct.
// The reader, the resolved scenario, the JSON schema and the reference page all walk these declarations.
// A key's default is the initial value of its member.

namespace foucault {

/// The values that a number may take.
struct Bounds {
  double low = -infinity;
  double high = infinity;
  bool excludes_low = false;

  /// The rule that a value breaks, such as "above 0"; empty if it keeps them all.
  [[nodiscard]] std::string broken_by(double value) const;
};

inline constexpr Bounds above_zero{0, infinity, true};
inline constexpr Bounds zero_or_more{0, infinity};

/// A list of numbers, or {from, to, step}.
struct Steps {
  std::vector<double> values;
};

class Formula;

/// A physical number in its key's unit: fixed, {min, max}, a grid written as Steps, or an expression.
struct Quantity {
  Quantity() = default;
  Quantity(double value) : min(value), max(value) {}

  double min = not_a_number;
  double max = not_a_number;
  bool logarithmic = false;
  std::vector<double> grid;
  std::size_t range_index = 0;             ///< If open, its place among the ranges of its case.
  std::shared_ptr<const Formula> formula;  ///< If it is an expression, whose values span `min` to `max`.
  std::vector<std::size_t> arguments;      ///< The places of that one's inputs among the ranges.
  double unit = 1;                         ///< That of the key by which it was given; see `Key::unit`.

  [[nodiscard]] bool has_value() const { return min <= max; }
  [[nodiscard]] bool is_open() const { return min < max; }
  /// The value of an open one, from one value for each range of its case.
  [[nodiscard]] double at(std::span<const double> of_ranges) const;
  /// One of its values as it was typed.
  [[nodiscard]] double in_own_unit(double value) const;
};

/// A name that expressions may use.
struct Parameter {
  std::string name;
  Quantity quantity;
};
using Parameters = std::vector<Parameter>;

/// A word that fills in the targets of other keys of its table, and is not kept itself.
struct Shorthand {
  using HasKey = std::function<bool(std::string_view name)>;
  std::function<void(const std::string& word, const std::string& path, const HasKey&)> fill_in;
};

inline bool is_ever_nonzero(const Quantity& quantity) { return quantity.min < 0 || quantity.max > 0; }

using Vertices = std::vector<std::pair<Quantity, Quantity>>;

/// A list of pairs of numbers, or a name that stands for one: a file's, or that of a curve that is built in.
struct Curve {
  std::vector<std::pair<double, double>> points;
  std::string name;
};

/// A weighted sum: one name, a list of names, or a table of names with their weights.
struct WeightedNames {
  std::vector<std::pair<std::string, double>> terms;
};

struct Key;
using Keys = std::vector<Key>;

/// A nested [table]; make it with `table()`.
struct Table {
  std::function<Keys()> keys;
};

/// A list of [[tables]]; make it with `tables()`.
struct TableList {
  std::function<std::size_t()> size;
  std::function<Keys(std::size_t)> keys;  ///< Grows the list to hold that item.
};

struct Key {
  /// Where the value goes, which also says what kind it is. One value may stand for a list of one.
  /// An empty string, list or optional has no default.
  using Target =
      std::variant<bool*, std::size_t*, double*, std::optional<double>*, std::string*,
                   std::vector<std::size_t>*, std::vector<double>*, std::vector<std::string>*, Steps*,
                   Quantity*, Vertices*, Curve*, WeightedNames*, Parameters*, Shorthand, Table, TableList>;

  std::string_view name;
  Target target;
  std::string_view help;
  Bounds bounds;                          ///< For each number.
  std::vector<std::string_view> choices;  ///< For each word; empty allows any text.
  std::size_t most = 10000;               ///< Items, in a list.
  bool required = false;
  Meaning meaning;  ///< A table gives its owner to the numbers in it.
  /// Of a second key for one quantity: its unit, in that of the usual key, in which the quantity is held.
  double unit = 1;
};

/// A fault in the key at a path such as "layer[0].thickness_mm". The reader adds the file and the line.
class KeyError : public InputError {
 public:
  /// The message is the path, a space and the text.
  template <class... Values>
  KeyError(std::string path, fmt::format_string<Values...> text, Values&&... values)
      : InputError("{} {}", path, fmt::format(text, std::forward<Values>(values)...)),
        path_(std::move(path)) {}

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// The keys of {min, max}.
Keys keys_of(Quantity& range);

/// {from, to, step} or {from, to, count}.
struct StepRule {
  std::optional<double> from;
  std::optional<double> to;
  std::optional<double> step;
  std::optional<double> count;
  bool logarithmic = false;
};
Keys keys_of(StepRule& rule);

struct QuantityKey {
  std::string name;  ///< Dotted, such as "layer.0.thickness_mm".
  Bounds bounds;
  Meaning meaning;
};

/// Visits the quantities in `keys` and their nested tables.
void for_each_quantity(const Keys& keys, const std::string& prefix,
                       const std::function<void(const QuantityKey&, Quantity&)>& visit,
                       const Meaning& owner = {});

template <class Section>
Table table(Section& section) {
  return {[&section] { return keys_of(section); }};
}

template <class Section>
TableList tables(std::vector<Section>& sections) {
  return {[&sections] { return sections.size(); },
          [&sections](std::size_t index) {
            if (index >= sections.size()) sections.resize(index + 1);
            return keys_of(sections[index]);
          }};
}

}  // namespace foucault
