#include "foucault/signals/storage/store.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "foucault/support/error.h"

namespace foucault {
namespace {

/// Numbers may name cases or classes, and xarray fills the gaps among texts with NaN.
template <class Value, class Held>
std::vector<Value> converted(std::span<const Held> values, const NamedArray& array,
                             const std::string& source) {
  constexpr bool wants_text = std::is_same_v<Value, std::string>;
  if constexpr (std::is_same_v<Value, Held> || (std::is_arithmetic_v<Held> && !wants_text)) {
    return {values.begin(), values.end()};
  } else if constexpr (std::is_arithmetic_v<Held>) {
    std::vector<std::string> texts(values.size());
    std::ranges::transform(values, texts.begin(),
                           [](Held value) { return std::isnan(value) ? "" : fmt::to_string(value); });
    return texts;
  } else {
    throw InputError("{}: '{}' must hold {}", source, array.name,
                     wants_text                       ? "text"
                     : std::is_same_v<Value, Complex> ? "numbers"
                                                      : "real numbers");
  }
}

}  // namespace

bool Store::has_attribute(const std::string& name) const {
  return file_ ? file_->has_attribute(name) : memory_.attributes.contains(name);
}

std::vector<std::string> Store::attribute_names() const {
  if (file_) return file_->attribute_names();
  std::vector<std::string> names;
  names.reserve(memory_.attributes.size());
  for (const auto& attribute : memory_.attributes) names.push_back(attribute.first);
  return names;
}

template <class Value>
Value Store::attribute_in_memory(const std::string& name, const char* kind) const {
  if (const Value* value = std::get_if<Value>(&memory_.attributes.at(name))) return *value;
  throw InputError("{}: its attribute '{}' must be {}", source_, name, kind);
}

double Store::number_attribute(const std::string& name) const {
  return file_ ? file_->number_attribute(name) : attribute_in_memory<double>(name, "a number");
}

std::string Store::text_attribute(const std::string& name) const {
  return file_ ? file_->text_attribute(name) : attribute_in_memory<std::string>(name, "text");
}

bool Store::has(const std::string& name) const {
  return file_ ? file_->has(name) : std::ranges::count(memory_.variables, name, &NamedArray::name) > 0;
}

Store::Array Store::array(const std::string& name) const {
  Array found;
  found.store_ = this;
  if (file_)
    found.dataset_ = file_->dataset(name);
  else if (has(name))
    found.array_ = &*std::ranges::find(memory_.variables, name, &NamedArray::name);
  else
    throw InputError("{}: it has no '{}'", source_, name);
  return found;
}

hdf5::Shape Store::Array::shape() const { return dataset_ ? dataset_->shape() : array_->shape; }

std::vector<std::string> Store::Array::dimensions() const {
  return dataset_ ? dataset_->dimensions() : array_->dimensions;
}

bool Store::Array::is_complex() const {
  return dataset_ ? dataset_->is_complex() : std::holds_alternative<std::span<const Complex>>(array_->values);
}

template <class Value>
std::vector<Value> Store::Array::read() const {
  if (dataset_) return dataset_->read<Value>();
  return std::visit([&](auto values) { return converted<Value>(values, *array_, store_->source_); },
                    array_->values);
}

template <class Value>
std::vector<Value> Store::Array::read_rows(std::size_t first, std::size_t count) const {
  if (dataset_) return dataset_->read_rows<Value>(first, count);
  if (array_->shape.empty() || first + count > array_->shape[0])
    throw InputError("{}: '{}' has too few rows", store_->source_, array_->name);
  const auto rows_of = [&](auto values) {
    const std::size_t row = values.size() / std::max<std::size_t>(array_->shape[0], 1);
    return converted<Value>(values.subspan(first * row, count * row), *array_, store_->source_);
  };
  return std::visit(rows_of, array_->values);
}

template std::vector<double> Store::Array::read() const;
template std::vector<Complex> Store::Array::read() const;
template std::vector<std::string> Store::Array::read() const;
template std::vector<double> Store::Array::read_rows(std::size_t, std::size_t) const;
template std::vector<Complex> Store::Array::read_rows(std::size_t, std::size_t) const;
template std::vector<std::string> Store::Array::read_rows(std::size_t, std::size_t) const;

}  // namespace foucault
