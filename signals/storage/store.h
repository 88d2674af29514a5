#pragma once

#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/storage/arrays.h"
#include "foucault/support/hdf5.h"

namespace foucault {

/// The variables and attributes of a database, in a file or in memory. `Value` is double, Complex or
/// std::string.
class Store {
 public:
  Store(hdf5::Group root, std::string source) : file_(std::move(root)), source_(std::move(source)) {}
  Store(NamedArrays arrays, std::string source) : memory_(std::move(arrays)), source_(std::move(source)) {}

  /// The name that messages give it.
  [[nodiscard]] const std::string& source() const { return source_; }
  /// Nothing for arrays in memory.
  [[nodiscard]] const std::optional<hdf5::Group>& file() const { return file_; }

  [[nodiscard]] bool has_attribute(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> attribute_names() const;
  [[nodiscard]] double number_attribute(const std::string& name) const;
  [[nodiscard]] std::string text_attribute(const std::string& name) const;

  /// One of its variables, which it must outlive.
  class Array {
   public:
    [[nodiscard]] hdf5::Shape shape() const;
    /// Empty names where a file has none.
    [[nodiscard]] std::vector<std::string> dimensions() const;
    [[nodiscard]] bool is_complex() const;
    template <class Value>
    [[nodiscard]] std::vector<Value> read() const;
    /// A row is everything at one index of the first dimension.
    template <class Value>
    [[nodiscard]] std::vector<Value> read_rows(std::size_t first, std::size_t count) const;

   private:
    friend Store;

    std::optional<hdf5::Dataset> dataset_;
    const NamedArray* array_ = nullptr;
    const Store* store_ = nullptr;
  };

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Array array(const std::string& name) const;

 private:
  template <class Value>
  [[nodiscard]] Value attribute_in_memory(const std::string& name, const char* kind) const;

  std::optional<hdf5::Group> file_;
  NamedArrays memory_;
  std::string source_;
};

}  // namespace foucault
