#pragma once

#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "foucault/learning/core/matrix.h"

namespace foucault::learning {

/// Named matrices and lists of texts. A name is a path such as "classifier/steps/0/weights".
struct Record {
  std::map<std::string, Matrix> numbers;
  std::map<std::string, std::vector<std::string>> texts;
};

/// Copies values into a record or back out of it, so that one function both saves and loads an object.
/// An entry that is missing or does not fit is an InputError.
class Archive {
 public:
  enum class Direction { save, load };

  Archive(Record& record, Direction direction) : record_(&record), direction_(direction) {}

  [[nodiscard]] bool is_loading() const { return direction_ == Direction::load; }
  /// The part of the record under a name.
  [[nodiscard]] Archive operator/(const std::string& name) const;

  void operator()(const std::string& name, Matrix& value) const;
  void operator()(const std::string& name, Row& value) const;
  void operator()(const std::string& name, std::vector<double>& value) const;
  void operator()(const std::string& name, double& value) const;
  void operator()(const std::string& name, std::vector<std::string>& value) const;
  void operator()(const std::string& name, std::string& value) const;
  void operator()(const std::string& name, std::map<std::string, double>& value) const;

  template <class Whole>
  requires std::is_integral_v<Whole> || std::is_enum_v<Whole>
  void operator()(const std::string& name, Whole& value) const {
    const int stored = exchange_whole(name, static_cast<int>(value));
    if (is_loading()) value = static_cast<Whole>(stored);
  }

  /// For a list of objects that have an `exchange` function.
  template <class Item>
  void list(const std::string& name, std::vector<Item>& items) const {
    std::size_t count = items.size();
    (*this / name)("count", count);
    require(count <= record_->numbers.size() + record_->texts.size() + items.size());
    if (is_loading()) items.resize(count);
    for (std::size_t i = 0; i < count; ++i) items[i].exchange(*this / name / std::to_string(i));
  }

  /// Whether the record holds these numbers, which one of an earlier release may lack.
  [[nodiscard]] bool has(const std::string& name) const { return record_->numbers.contains(prefix_ + name); }

  /// Refuses a record whose parts contradict each other.
  void require(bool is_consistent) const;

 private:
  [[nodiscard]] int exchange_whole(const std::string& name, int value) const;

  Record* record_;
  Direction direction_;
  std::string prefix_;
};

}  // namespace foucault::learning
