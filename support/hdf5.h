#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/support/files.h"
#include "foucault/support/numbers.h"

// Owning handles over the HDF5 C library, which prints nothing here. A failure names the file and the
// object: an InputError while reading, an Error while writing. One thread at a time may use HDF5.
// `Value` is double, float, Complex, std::int64_t or std::string, and arrays are row-major.

namespace foucault::hdf5 {

using Shape = std::vector<std::size_t>;

/// A group or a dataset. Copies refer to the same one.
class Object {
 public:
  struct Handle;
  explicit Object(std::shared_ptr<const Handle> handle) : handle_(std::move(handle)) {}

  [[nodiscard]] bool has_attribute(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> attribute_names() const;
  [[nodiscard]] double number_attribute(const std::string& name) const;
  [[nodiscard]] std::string text_attribute(const std::string& name) const;
  void set_attribute(const std::string& name, double value) const;
  void set_attribute(const std::string& name, const std::string& value) const;

 protected:
  std::shared_ptr<const Handle> handle_;
};

class Dataset : public Object {
 public:
  using Object::Object;

  [[nodiscard]] Shape shape() const;
  /// The name of the scale of each dimension, or its own if it is a scale; empty where there is none.
  [[nodiscard]] std::vector<std::string> dimensions() const;
  [[nodiscard]] bool is_complex() const;
  template <class Value>
  [[nodiscard]] std::vector<Value> read() const;
  /// A row is everything at one index of the first dimension.
  template <class Value>
  [[nodiscard]] std::vector<Value> read_rows(std::size_t first, std::size_t count) const;
  template <class Value>
  void write_rows(std::size_t first, std::span<const Value> values) const;

  /// Makes these one-dimensional datasets its dimension scales, in order.
  void attach_scales(const std::vector<Dataset>& scales) const;
};

class Group : public Object {
 public:
  using Object::Object;

  [[nodiscard]] bool has(const std::string& name) const;
  /// Of its groups and datasets, sorted.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] Group group(const std::string& name) const;
  [[nodiscard]] Dataset dataset(const std::string& name) const;
  template <class Value>
  [[nodiscard]] std::vector<Value> read(const std::string& name) const {
    return dataset(name).read<Value>();
  }

  [[nodiscard]] Group create_group(const std::string& name) const;
  /// To be filled by `write_rows`.
  template <class Value>
  [[nodiscard]] Dataset create_dataset(const std::string& name, const Shape& shape) const;
  template <class Value>
  Dataset write(const std::string& name, std::span<const Value> values, const Shape& shape) const {
    Dataset created = create_dataset<Value>(name, shape);
    created.write_rows(0, values);
    return created;
  }
  template <class Value>
  Dataset write(const std::string& name, const std::vector<Value>& values) const {
    return write<Value>(name, values, {values.size()});
  }
};

/// What a file holds, kept in its attributes "format" and "format_version".
struct Format {
  std::string_view name;  ///< Such as "foucault signals".
  int version = 1;
};

/// Whether the file starts with HDF5's signature.
bool is_hdf5(const std::filesystem::path& file);
/// The name of the file's format; empty if another program wrote it.
std::string format_of(const std::filesystem::path& file);
/// The root group of any HDF5 file.
Group open(const std::filesystem::path& file);
/// The root group. A damaged file, another format or a newer version is an InputError.
Group open(const std::filesystem::path& file, const Format& format);

/// A new file that is whole or absent: it takes its name at `commit()`, after which nothing may be written.
class Writer {
 public:
  Writer(const std::filesystem::path& file, const Format& format);

  [[nodiscard]] const Group& root() const { return root_; }
  void commit();

 private:
  OutputFile output_;
  std::shared_ptr<const Object::Handle> file_;
  Group root_;
};

}  // namespace foucault::hdf5
