#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "foucault/signals/signals.h"

// The layout of a database apart from any file: what HDF5 stores, and what xarray holds in Python.
namespace foucault {

/// A row-major array with named dimensions. Copies share its values.
struct NamedArray {
  std::string name;
  std::vector<std::string> dimensions;
  std::vector<std::size_t> shape;
  std::variant<std::span<const double>, std::span<const float>, std::span<const Complex>,
               std::span<const std::int64_t>, std::span<const std::string>>
      values;
  std::shared_ptr<const void> owner;  ///< Of the values; null if they are borrowed.
  std::map<std::string, std::string> attributes;

  /// Whether it lists the values of a dimension.
  [[nodiscard]] bool is_scale() const { return dimensions.size() == 1 && dimensions[0] == name; }
};

template <class Value>
NamedArray owning_array(std::string name, std::vector<std::string> dimensions, std::vector<std::size_t> shape,
                        std::vector<Value> values) {
  const auto owner = std::make_shared<const std::vector<Value>>(std::move(values));
  return {std::move(name), std::move(dimensions), std::move(shape), std::span(*owner), owner};
}

template <class Value>
NamedArray scale_array(const std::string& name, std::vector<Value> values) {
  const std::size_t size = values.size();
  return owning_array(name, {name}, {size}, std::move(values));
}

struct NamedArrays {
  std::vector<NamedArray> variables;
  std::map<std::string, std::variant<double, std::string>> attributes;
};

/// All that does not vary from case to case. `columns` has everything that any case has; see `add_columns`.
NamedArrays header_arrays(const Signals& header, const CaseInfo& columns);
/// The rest. Complex readings are borrowed from `block`.
std::vector<NamedArray> case_arrays(const Signals& block, const CaseInfo& columns, double setup_mark);

/// Both. The readings are handed over, not copied. DatabaseReader reads them back.
NamedArrays arrays_of(Signals signals);

/// Whether DatabaseReader looks at a variable of this name.
bool is_database_variable(std::string_view name);

}  // namespace foucault
