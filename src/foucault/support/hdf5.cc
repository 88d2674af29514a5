#include "foucault/support/hdf5.h"

#include <hdf5.h>
#include <hdf5_hl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <type_traits>

#include "foucault/support/error.h"

namespace foucault::hdf5 {
namespace {

/// Holds one reference to anything that HDF5 hands out.
class Id {
 public:
  explicit Id(hid_t id) : id_(id) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

void start_library() {
  // After a failed write, HDF5's own clean-up at exit closes the file a second time and crashes.
  [[maybe_unused]] static const herr_t once = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

/// The system's reason if a system call failed, else HDF5's innermost message.
std::string last_cause() {
  std::string cause;
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  constexpr std::string_view marker = "errno = ";
  const std::size_t at = cause.find(marker);
  return at == std::string::npos ? cause : std::strerror(std::atoi(cause.c_str() + at + marker.size()));
}

/// Where an object is, for messages.
struct Place {
  std::string file;
  std::string path;
  bool writing = false;

  [[nodiscard]] Place child(const std::string& name) const {
    return {file, path.empty() ? name : path + '/' + name, writing};
  }

  [[noreturn]] void fail(const std::string& cause) const {
    if (writing) throw Error("{}: cannot write it: {}", file, cause);
    throw InputError("{}: cannot read {}: {}; the file is damaged or incomplete", file,
                     path.empty() ? "it" : "'" + path + "'", cause);
  }

  template <class Result>
  Result check(Result result) const {
    if (result < 0) fail(last_cause());
    return result;
  }

  [[nodiscard]] Id own(hid_t id) const { return Id(check(id)); }
};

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

template <class Value, class Transfer>
void send(std::span<const Value> values, const Transfer& transfer) {
  if constexpr (std::is_same_v<Value, std::string>) {
    std::vector<const char*> texts(values.size());
    std::ranges::transform(values, texts.begin(), &std::string::c_str);
    transfer(type_of<Value>(), texts.data());
  } else {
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

/// Without time stamps, so that the same content gives the same bytes.
Id creation_settings(hid_t kind) {
  Id settings(H5Pcreate(kind));
  H5Pset_obj_track_times(settings, false);
  return settings;
}

Id access_settings() {
  Id settings(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_libver_bounds(settings, H5F_LIBVER_V18, H5F_LIBVER_LATEST);  // from 1.8 on, metadata has checksums
  H5Pset_file_locking(settings, false, true);  // cluster file systems lack it, and no file changes in place
  H5Pset_sieve_buf_size(settings, 0);  // a write then fails at once, not unseen when its dataset closes
  return settings;
}

}  // namespace

struct Object::Handle {
  Id id;
  Place place;
};

namespace {

using Handle = Object::Handle;

std::shared_ptr<const Handle> make_handle(hid_t id, const Place& place) {
  return std::make_shared<const Handle>(Handle{place.own(id), place});
}

template <class Value>
Value read_attribute(const Handle& owner, const std::string& name) {
  const Place place = owner.place.child(name);
  const Id attribute = place.own(H5Aopen(owner.id, name.c_str(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(place.own(H5Aget_space(attribute))) != 1)
    place.fail("it is not a single value");
  return receive<Value>(1, [&](hid_t type, void* data) { place.check(H5Aread(attribute, type, data)); })[0];
}

template <class Value>
void write_attribute(const Handle& owner, const std::string& name, const Value& value) {
  send<Value>({&value, 1}, [&](hid_t type, const void* data) {
    const Id attribute =
        owner.place.own(H5Acreate2(owner.id, name.c_str(), type, space_of({}), H5P_DEFAULT, H5P_DEFAULT));
    owner.place.check(H5Awrite(attribute, type, data));
  });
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

Group open_root(const std::filesystem::path& file) {
  start_library();
  const Place place{file.string()};
  const Id opened = place.own(H5Fopen(file.c_str(), H5F_ACC_RDONLY, access_settings()));
  return Group(make_handle(H5Gopen2(opened, "/", H5P_DEFAULT), place));
}

std::string format_name(const Group& root) {
  try {
    return root.has_attribute("format_version") ? root.text_attribute("format") : "";
  } catch (const InputError&) {
    return "";  // another program's attributes of the same names
  }
}

std::shared_ptr<const Handle> create_file(const std::filesystem::path& draft, const std::string& name) {
  start_library();
  return make_handle(
      H5Fcreate(draft.c_str(), H5F_ACC_TRUNC, creation_settings(H5P_FILE_CREATE), access_settings()),
      {name, "", true});
}

}  // namespace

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
  send(values, [&](hid_t type, const void* data) {
    handle_->place.check(
        H5Dwrite(handle_->id, type, space_of(block), select_rows(*handle_, first, block), H5P_DEFAULT, data));
  });
}

void Dataset::attach_scales(const std::vector<Dataset>& scales) const {
  const Place& place = handle_->place;
  for (unsigned dimension = 0; dimension < scales.size(); ++dimension) {
    const Handle& scale = *scales[dimension].handle_;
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
  return Group(make_handle(H5Gcreate2(handle_->id, name.c_str(), H5P_DEFAULT, settings, H5P_DEFAULT),
                           handle_->place.child(name)));
}

template <class Value>
Dataset Group::create_dataset(const std::string& name, const Shape& shape) const {
  const Id type = type_of<Value>();
  const Id space = space_of(shape);
  const Id settings = creation_settings(H5P_DATASET_CREATE);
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

bool is_hdf5(const std::filesystem::path& file) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  std::error_code is_missing;
  if (!std::filesystem::is_regular_file(file, is_missing)) return false;  // a pipe can be read only once
  std::string start(signature.size(), ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == signature;
}

std::string format_of(const std::filesystem::path& file) { return format_name(open_root(file)); }

Group open(const std::filesystem::path& file, const Format& format) {
  if (!std::ifstream(file)) throw InputError("{}: cannot read it: {}", file.string(), std::strerror(errno));
  if (!is_hdf5(file)) throw InputError("{}: it is not a {} file: it is not HDF5", file.string(), format.name);
  Group root = open_root(file);
  if (const std::string found = format_name(root); found != format.name)
    throw InputError("{}: it is not a {} file but {}", file.string(), format.name,
                     found.empty() ? "another program's HDF5" : "a " + found + " file");
  if (const double version = root.number_attribute("format_version"); version > format.version)
    throw InputError("{}: it has version {} of the {} format, and this foucault reads up to {}; upgrade it",
                     file.string(), version, format.name, format.version);
  return root;
}

Writer::Writer(const std::filesystem::path& file, const Format& format)
    : output_(file),
      file_(create_file(output_.draft(), file.string())),
      root_(make_handle(H5Gopen2(file_->id, "/", H5P_DEFAULT), file_->place)) {
  root_.set_attribute("format", std::string(format.name));
  write_attribute<std::int64_t>(*file_, "format_version", format.version);
}

void Writer::commit() {
  file_->place.check(H5Fflush(file_->id, H5F_SCOPE_GLOBAL));
  root_ = Group(nullptr);
  file_.reset();
  output_.commit();
}

}  // namespace foucault::hdf5
