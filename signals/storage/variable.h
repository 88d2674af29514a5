#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/storage/store.h"

namespace foucault {

/// An axis of a database. One that xarray has dropped, in selecting a single value, has the size 1.
struct Dimension {
  std::string name;
  std::size_t size = 1;
};

/// A dataset as an array over the given dimensions, however xarray has saved it: transposed, without
/// dimensions along which it does not vary, or repeated along others, with gaps. `Value` is double, Complex
/// or std::string.
template <class Value>
class Variable {
 public:
  Variable(const Store& store, std::string name, std::vector<Dimension> dimensions);

  /// A row is everything at one index of the first dimension.
  [[nodiscard]] std::vector<Value> read_rows(std::size_t first, std::size_t count) const;
  [[nodiscard]] std::vector<Value> read() const { return read_rows(0, dimensions_.front().size); }

 private:
  [[nodiscard]] std::vector<Value> rearranged(const std::vector<std::string>& stored_names) const;

  Store::Array dataset_;
  std::string name_;
  std::vector<Dimension> dimensions_;
  std::string file_;
  std::optional<std::vector<Value>> values_;  ///< All of them, unless they can be read as they lie.
};

}  // namespace foucault
