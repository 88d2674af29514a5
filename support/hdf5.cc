#include "foucault/support/hdf5.h"

#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <type_traits>

#include "foucault/support/error.h"
#include "foucault/support/hdf5_handle.h"

namespace foucault::hdf5 {
namespace {

template <class Value>
Id type_of() {
  if constexpr (std::is_same_v<Value, Complex>) {
    Id type(H5Tcreate(H5T_COMPOUND, sizeof(Complex)));  // the members that h5py takes for a complex number
    H5Tinsert(type, "r", 0, H5T_NATIVE_DOUBLE);
    H5Tinsert(type, "i", sizeof(double), H5T_NATIVE_DOUBLE);
    return type;
  } else if constexpr (std::is_same_v<Value, std::string>) {
    Id type(H5Tcopy(H5T_C_S1));
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
  } else if constexpr (std::is_integral_v<Value>) {
    return Id(H5Tcopy(H5T_NATIVE_INT64));
  } else {
    return Id(H5Tcopy(std::is_same_v<Value, float> ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE));
  }
}

/// Calls `transfer(type, buffer)` to fill `count` values.
template <class Value, class Transfer>
std::vector<Value> receive(std::size_t count, const Transfer& transfer) {
  std::vector<Value> values(count);
  if (count == 0) return values;
  if constexpr (std::is_same_v<Value, std::string>) {
    std::vector<char*> texts(count);
    transfer(type_of<Value>(), texts.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (texts[i] != nullptr) values[i] = texts[i];
      H5free_memory(texts[i]);
    }
  } else {
    transfer(type_of<Value>(), values.data());
  }
  return values;
}

/// Calls `transfer(type, buffer)` to store the values. Numbers have their room already, and texts get it
/// here.
template <class Value, class Transfer>
void send(const Handle& owner, std::span<const Value> values, const Transfer& transfer) {
  if constexpr (std::is_same_v<Value, std::string>) {
    constexpr std::size_t heap_entry = 24;
    std::size_t bytes = 0;
    for (const std::string& text : values) bytes += text.size() + heap_entry;
    owner.make_room(2 * bytes);  // a heap may be half empty
    std::vector<const char*> texts(values.size());
    std::ranges::transform(values, texts.begin(), &std::string::c_str);
    transfer(type_of<Value>(), texts.data());
  } else {
    owner.make_room(0);
    transfer(type_of<Value>(), values.data());
  }
}

Id space_of(const Shape& shape) {
  const std::vector<hsize_t> extent(shape.begin(), shape.end());
  return Id(H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr));
}

/// In floating point, as a damaged file may claim any shape.
double value_count(const Shape& shape) {
  double count = 1;
  for (const std::size_t extent : shape) count *= static_cast<double>(extent);
  return count;
}

template <class Value>
Value read_attribute(const Handle& owner, const std::string& name) {
  const Place place = owner.place.child(name);
  const Id attribute = place.own(H5Aopen(owner.id, name.c_str(), H5P_DEFAULT));
  const hssize_t count = H5Sget_simple_extent_npoints(place.own(H5Aget_space(attribute)));
  if constexpr (std::is_same_v<Value, std::string>) {
    // netCDF stores an empty text as no value, and others with a fixed length.
    if (count == 0) return "";
    const Id stored = place.own(H5Aget_type(attribute));
    if (count == 1 && H5Tget_class(stored) == H5T_STRING && H5Tis_variable_str(stored) == 0) {
      std::string text(H5Tget_size(stored), '\0');
      place.check(H5Aread(attribute, stored, text.data()));
      return text.substr(0, text.find('\0'));
    }
  }
  if (count != 1) place.fail("it is not a single value");
  return receive<Value>(1, [&](hid_t type, void* data) { place.check(H5Aread(attribute, type, data)); })[0];
}

/// netCDF, xarray's default engine, skips a dataset unless it has met its type by name, in alphabetical
/// order.
void name_complex_type(const Handle& group) {
  constexpr const char* name = "_complex";
  if (group.place.check(H5Lexists(group.id, name, H5P_DEFAULT)) > 0) return;
  group.make_room(0);
  group.place.check(H5Tcommit2(group.id, name, type_of<Complex>(), H5P_DEFAULT,
                               creation_settings(H5P_DATATYPE_CREATE), H5P_DEFAULT));
}

/// The part of a dataset that starts at row `first` and has the shape `block`.
Id select_rows(const Handle& dataset, std::size_t first, const Shape& block) {
  Id space = dataset.place.own(H5Dget_space(dataset.id));
  if (block.empty()) return space;
  std::vector<hsize_t> start(block.size());
  start[0] = first;
  const std::vector<hsize_t> extent(block.begin(), block.end());
  dataset.place.check(
      H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, extent.data(), nullptr));
  return space;
}

template <class Value>
std::vector<Value> read_block(const Handle& dataset, std::size_t first, const Shape& block) {
  constexpr double best_compression = 1100;  // deflate's limit, should another tool have repacked the file
  const double count = value_count(block);
  if (count > best_compression * static_cast<double>(H5Dget_storage_size(dataset.id)))
    dataset.place.fail("it holds fewer values than its shape says");
  return receive<Value>(static_cast<std::size_t>(count), [&](hid_t type, void* data) {
    dataset.place.check(
        H5Dread(dataset.id, type, space_of(block), select_rows(dataset, first, block), H5P_DEFAULT, data));
  });
}

}  // namespace

template <class Value>
void write_attribute(const Handle& owner, const std::string& name, const Value& value) {
  send<Value>(owner, {&value, 1}, [&](hid_t type, const void* data) {
    const Id attribute =
        owner.place.own(H5Acreate2(owner.id, name.c_str(), type, space_of({}), H5P_DEFAULT, H5P_DEFAULT));
    owner.place.check(H5Awrite(attribute, type, data));
  });
}

template void write_attribute(const Handle&, const std::string&, const std::int64_t&);

bool Object::has_attribute(const std::string& name) const {
  return handle_->place.check(H5Aexists(handle_->id, name.c_str())) > 0;
}

std::vector<std::string> Object::attribute_names() const {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  handle_->place.check(H5Aiterate2(handle_->id, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
  return names;
}

double Object::number_attribute(const std::string& name) const {
  return read_attribute<double>(*handle_, name);
}

std::string Object::text_attribute(const std::string& name) const {
  return read_attribute<std::string>(*handle_, name);
}

void Object::set_attribute(const std::string& name, double value) const {
  write_attribute(*handle_, name, value);
}

void Object::set_attribute(const std::string& name, const std::string& value) const {
  write_attribute(*handle_, name, value);
}

Shape Dataset::shape() const {
  std::array<hsize_t, H5S_MAX_RANK> extent{};
  const Id space = handle_->place.own(H5Dget_space(handle_->id));
  const int rank = handle_->place.check(H5Sget_simple_extent_dims(space, extent.data(), nullptr));
  return {extent.begin(), extent.begin() + rank};
}

std::vector<std::string> Dataset::dimensions() const {
  std::vector<std::string> names(shape().size());
  const auto take_name = [](hid_t, unsigned, hid_t scale, void* name) -> herr_t {
    std::array<char, 256> path{};
    H5Iget_name(scale, path.data(), path.size());
    *static_cast<std::string*>(name) = std::filesystem::path(path.data()).filename().string();
    return 1;
  };
  if (names.size() == 1 && H5DSis_scale(handle_->id) > 0) take_name(0, 0, handle_->id, names.data());
  if (!has_attribute("DIMENSION_LIST")) return names;
  // A copy made dataset by dataset has lost its scales, and still says that it has them.
  for (unsigned dimension = 0; dimension < names.size(); ++dimension)
    H5DSiterate_scales(handle_->id, dimension, nullptr, take_name, &names[dimension]);
  return names;
}

bool Dataset::is_complex() const {
  return H5Tget_class(handle_->place.own(H5Dget_type(handle_->id))) == H5T_COMPOUND;
}

template <class Value>
std::vector<Value> Dataset::read() const {
  return read_block<Value>(*handle_, 0, shape());
}

template <class Value>
std::vector<Value> Dataset::read_rows(std::size_t first, std::size_t count) const {
  Shape block = shape();
  if (block.empty() || first + count > block[0]) handle_->place.fail("it has too few rows");
  block[0] = count;
  return read_block<Value>(*handle_, first, block);
}

template <class Value>
void Dataset::write_rows(std::size_t first, std::span<const Value> values) const {
  if (values.empty()) return;
  Shape block = shape();
  if (!block.empty()) {
    block[0] = 1;
    block[0] = values.size() / static_cast<std::size_t>(std::max(1.0, value_count(block)));
  }
  if (value_count(block) != static_cast<double>(values.size()))
    handle_->place.fail(fmt::format("the values do not fill whole rows of '{}'", handle_->place.path));
  send(*handle_, values, [&](hid_t type, const void* data) {
    handle_->place.check(
        H5Dwrite(handle_->id, type, space_of(block), select_rows(*handle_, first, block), H5P_DEFAULT, data));
  });
}

void Dataset::attach_scales(const std::vector<Dataset>& scales) const {
  const Place& place = handle_->place;
  for (unsigned dimension = 0; dimension < scales.size(); ++dimension) {
    const Handle& scale = *scales[dimension].handle_;
    scale.make_room(0);
    if (H5DSis_scale(scale.id) <= 0) place.check(H5DSset_scale(scale.id, scale.place.path.c_str()));
    place.check(H5DSattach_scale(handle_->id, scale.id, dimension));
    place.check(H5DSset_label(handle_->id, dimension, scale.place.path.c_str()));
  }
}

bool Group::has(const std::string& name) const {
  return handle_->place.check(H5Lexists(handle_->id, name.c_str(), H5P_DEFAULT)) > 0;
}

std::vector<std::string> Group::names() const {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  handle_->place.check(H5Literate(handle_->id, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
  return names;
}

Group Group::group(const std::string& name) const {
  return Group(make_handle(H5Gopen2(handle_->id, name.c_str(), H5P_DEFAULT), handle_->place.child(name)));
}

Dataset Group::dataset(const std::string& name) const {
  return Dataset(make_handle(H5Dopen2(handle_->id, name.c_str(), H5P_DEFAULT), handle_->place.child(name)));
}

Group Group::create_group(const std::string& name) const {
  const Id settings = creation_settings(H5P_GROUP_CREATE);
  handle_->make_room(0);
  return Group(make_handle(H5Gcreate2(handle_->id, name.c_str(), H5P_DEFAULT, settings, H5P_DEFAULT),
                           handle_->place.child(name)));
}

template <class Value>
Dataset Group::create_dataset(const std::string& name, const Shape& shape) const {
  const Id type = type_of<Value>();
  const Id space = space_of(shape);
  const Id settings = creation_settings(H5P_DATASET_CREATE);
  if constexpr (std::is_same_v<Value, Complex>) name_complex_type(*handle_);
  H5Pset_alloc_time(settings, H5D_ALLOC_TIME_EARLY);
  constexpr std::size_t widest_value = 16;  // a complex number, or a text's place in a heap
  handle_->make_room(static_cast<std::size_t>(value_count(shape)) * std::min(sizeof(Value), widest_value));
  return Dataset(
      make_handle(H5Dcreate2(handle_->id, name.c_str(), type, space, H5P_DEFAULT, settings, H5P_DEFAULT),
                  handle_->place.child(name)));
}

#define FOUCAULT_HDF5_VALUE(Value)                                                \
  template std::vector<Value> Dataset::read() const;                              \
  template std::vector<Value> Dataset::read_rows(std::size_t, std::size_t) const; \
  template void Dataset::write_rows(std::size_t, std::span<const Value>) const;   \
  template Dataset Group::create_dataset<Value>(const std::string&, const Shape&) const;
FOUCAULT_HDF5_VALUE(double)
FOUCAULT_HDF5_VALUE(float)
FOUCAULT_HDF5_VALUE(Complex)
FOUCAULT_HDF5_VALUE(std::int64_t)
FOUCAULT_HDF5_VALUE(std::string)
#undef FOUCAULT_HDF5_VALUE

}  // namespace foucault::hdf5
