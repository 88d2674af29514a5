#include "foucault/signals/storage/variable.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "foucault/support/error.h"

namespace foucault {
namespace {

bool is_gap(const std::string& text) { return text.empty(); }
bool is_gap(Complex value) {
  return std::isnan(value.real()) && (std::isnan(value.imag()) || value.imag() == 0);
}

template <class Value>
Value gap() {
  if constexpr (std::is_same_v<Value, std::string>)
    return "";
  else if constexpr (std::is_same_v<Value, Complex>)
    return {not_a_number, not_a_number};
  else
    return not_a_number;
}

/// Calls `visit` with the offset of each index of an array of that shape, in order, by the given strides.
template <class Visit>
void for_each_offset(const hdf5::Shape& shape, const std::vector<std::size_t>& strides, const Visit& visit,
                     std::size_t dimension = 0, std::size_t offset = 0) {
  if (dimension == shape.size()) return visit(offset);
  for (std::size_t i = 0; i < shape[dimension]; ++i)
    for_each_offset(shape, strides, visit, dimension + 1, offset + i * strides[dimension]);
}

}  // namespace

template <class Value>
Variable<Value>::Variable(const Store& store, std::string name, std::vector<Dimension> dimensions)
    : dataset_(store.array(name)),
      name_(std::move(name)),
      dimensions_(std::move(dimensions)),
      file_(store.source()) {
  const hdf5::Shape shape = dataset_.shape();
  std::vector<std::string> stored_names = dataset_.dimensions();
  // A script that uses h5py attaches no scales.
  const bool is_unnamed = std::ranges::count(stored_names, "") > 0;
  for (std::size_t i = 0; is_unnamed && i < std::min(shape.size(), dimensions_.size()); ++i)
    stored_names[i] = dimensions_[i].name;
  bool fits = !is_unnamed || shape.size() == dimensions_.size();
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const auto own = std::ranges::find(dimensions_, stored_names[i], &Dimension::name);
    fits &= (own == dimensions_.end() || own->size == shape[i]) &&
            std::ranges::count(stored_names, stored_names[i]) == 1;
  }
  if (!fits)
    throw InputError("{}: the shape of '{}' does not match the file's axes; the file is damaged", file_,
                     name_);
  if (!std::ranges::equal(stored_names, dimensions_, {}, {}, &Dimension::name))
    values_ = rearranged(stored_names);
}

template <class Value>
std::vector<Value> Variable<Value>::rearranged(const std::vector<std::string>& stored_names) const {
  // First over those of the wanted dimensions that it has, then repeated along the others.
  hdf5::Shape shape(dimensions_.size());
  std::vector<std::size_t> strides(dimensions_.size()), stored_strides(stored_names.size());
  std::size_t count = 1;
  for (std::size_t d = dimensions_.size(); d-- > 0;) {
    shape[d] = dimensions_[d].size;
    const auto stored = std::ranges::find(stored_names, dimensions_[d].name);
    if (stored == stored_names.end()) continue;
    strides[d] = stored_strides[stored - stored_names.begin()] = count;
    count *= shape[d];
  }
  const std::vector<Value> stored = dataset_.read<Value>();
  std::vector<Value> kept(count, gap<Value>());
  auto value = stored.begin();
  for_each_offset(dataset_.shape(), stored_strides, [&](std::size_t offset) {
    const Value& next = *value++;
    if (is_gap(next)) return;
    if (!is_gap(kept[offset]) && kept[offset] != next)
      throw InputError(
          "{}: '{}' varies along '{}', which it cannot in signals; select one value of that dimension, or "
          "stack it again as it was, before saving",
          file_, name_, stored_names.at(std::ranges::find(stored_strides, 0U) - stored_strides.begin()));
    kept[offset] = next;
  });
  std::vector<Value> values;
  for_each_offset(shape, strides, [&](std::size_t offset) { values.push_back(kept[offset]); });
  return values;
}

template <class Value>
std::vector<Value> Variable<Value>::read_rows(std::size_t first, std::size_t count) const {
  if (!values_) return dataset_.read_rows<Value>(first, count);
  const std::size_t row = values_->size() / std::max<std::size_t>(dimensions_.front().size, 1);
  return {values_->begin() + first * row, values_->begin() + (first + count) * row};
}

template class Variable<double>;
template class Variable<Complex>;
template class Variable<std::string>;

}  // namespace foucault
