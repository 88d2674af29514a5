#include "foucault/learning/core/archive.h"

#include "foucault/support/error.h"

namespace foucault::learning {
namespace {

template <class Value>
void exchange_entry(std::map<std::string, Value>& entries, const std::string& path, Value& value, bool load) {
  if (!load)
    entries[path] = value;
  else if (const auto entry = entries.find(path); entry != entries.end())
    value = entry->second;
  else
    throw InputError("'{}' is missing", path);
}

}  // namespace

Archive Archive::operator/(const std::string& name) const {
  Archive part = *this;
  part.prefix_ += name + "/";
  return part;
}

void Archive::operator()(const std::string& name, Matrix& value) const {
  exchange_entry(record_->numbers, prefix_ + name, value, is_loading());
}

void Archive::operator()(const std::string& name, Row& value) const {
  Matrix matrix = value;
  (*this)(name, matrix);
  if (is_loading()) value = Eigen::Map<const Row>(matrix.data(), matrix.size());
}

void Archive::operator()(const std::string& name, std::vector<double>& value) const {
  Row row = Eigen::Map<const Row>(value.data(), static_cast<Index>(value.size()));
  (*this)(name, row);
  if (is_loading()) value.assign(row.data(), row.data() + row.size());
}

void Archive::operator()(const std::string& name, double& value) const {
  std::vector<double> list{value};
  (*this)(name, list);
  require(list.size() == 1);
  if (is_loading()) value = list[0];
}

void Archive::operator()(const std::string& name, std::vector<std::string>& value) const {
  exchange_entry(record_->texts, prefix_ + name, value, is_loading());
}

void Archive::operator()(const std::string& name, std::string& value) const {
  std::vector<std::string> list{value};
  (*this)(name, list);
  require(list.size() == 1);
  if (is_loading()) value = list[0];
}

void Archive::operator()(const std::string& name, std::map<std::string, double>& value) const {
  std::vector<std::string> names;
  std::vector<double> numbers;
  for (const auto& [key, number] : value) {
    names.push_back(key);
    numbers.push_back(number);
  }
  (*this / name)("names", names);
  (*this / name)("values", numbers);
  require(names.size() == numbers.size());
  for (std::size_t i = 0; is_loading() && i < names.size(); ++i) value[names[i]] = numbers[i];
}

int Archive::exchange_whole(const std::string& name, int value) const {
  double number = value;
  (*this)(name, number);
  require(std::abs(number) < 2e9);
  return static_cast<int>(number);
}

void Archive::require(bool is_consistent) const {
  if (!is_consistent) throw InputError("the entries under '/{}' do not fit each other", prefix_);
}

}  // namespace foucault::learning
