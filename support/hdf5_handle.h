#pragma once

#include <hdf5.h>

#include <utility>

#include "foucault/support/hdf5.h"

// What the sources behind hdf5.h share.
namespace foucault::hdf5 {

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

/// Where an object is, for messages.
struct Place {
  std::string file;
  std::string path;
  bool writing = false;

  [[nodiscard]] Place child(const std::string& name) const {
    return {file, path.empty() ? name : path + '/' + name, writing};
  }

  [[noreturn]] void fail(const std::string& cause) const;
  /// With the cause that HDF5 gave for its last failure.
  [[noreturn]] void fail() const;

  template <class Result>
  Result check(Result result) const {
    if (result < 0) fail();
    return result;
  }

  [[nodiscard]] Id own(hid_t id) const { return Id(check(id)); }
};

struct Object::Handle {
  Id id;
  Place place;

  /// Claims disk space for that many more bytes, and for their metadata. Call it before each write: HDF5
  /// puts metadata off until the file closes, and if that fails it can neither close nor free the file.
  void make_room(std::size_t bytes) const;
};

using Handle = Object::Handle;

std::shared_ptr<const Handle> make_handle(hid_t id, const Place& place);

/// Without time stamps, so that the same content gives the same bytes.
Id creation_settings(hid_t kind);

template <class Value>
void write_attribute(const Handle& owner, const std::string& name, const Value& value);

/// More than the metadata that any one call adds.
inline constexpr std::size_t spare_room = 1 << 16;

}  // namespace foucault::hdf5
