#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "foucault/learning/core/matrix.h"

namespace foucault::learning {

/// Matrices that were costly to make, by name, for several threads. When it is full it starts afresh.
class Memo {
 public:
  using Value = std::shared_ptr<const Matrix>;

  /// Null if it is not known.
  Value find(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    const auto found = values_.find(name);
    return found == values_.end() ? nullptr : found->second;
  }

  Value keep(const std::string& name, Matrix matrix) {
    Value value = std::make_shared<const Matrix>(std::move(matrix));
    if (value->size() > most_numbers / 32) return value;
    const std::scoped_lock lock(mutex_);
    if ((numbers_ += value->size()) > most_numbers) {
      values_.clear();
      numbers_ = value->size();
    }
    return values_[name] = value;
  }

 private:
  static constexpr Index most_numbers = 6'000'000;

  std::mutex mutex_;
  std::map<std::string, Value> values_;
  Index numbers_ = 0;
};

}  // namespace foucault::learning
