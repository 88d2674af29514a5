#include "foucault/support/hdf5_handle.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "foucault/support/error.h"

namespace foucault::hdf5 {
namespace {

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

}  // namespace

void Place::fail(const std::string& cause) const {
  if (writing) throw Error("{}: cannot write it: {}", file, cause);
  throw InputError("{}: cannot read {}: {}; the file is damaged or incomplete", file,
                   path.empty() ? "it" : "'" + path + "'", cause);
}

void Place::fail() const { fail(last_cause()); }

void Object::Handle::make_room(std::size_t bytes) const {
  const Id file = place.own(H5Iget_file_id(id));
  hsize_t used = 0;
  place.check(H5Fget_filesize(file, &used));
  void* driver_handle = nullptr;
  place.check(H5Fget_vfd_handle(file, H5P_DEFAULT, &driver_handle));
  const int descriptor = *static_cast<int*>(driver_handle);
  struct stat claimed {};
  if (fstat(descriptor, &claimed) != 0) place.fail(std::strerror(errno));
  const off_t lacking = static_cast<off_t>(used + bytes + spare_room) - claimed.st_size;
  if (lacking <= 0) return;
  if (const int fault = posix_fallocate(descriptor, claimed.st_size, lacking); fault != 0)
    place.fail(std::strerror(fault));
}

std::shared_ptr<const Handle> make_handle(hid_t id, const Place& place) {
  return std::make_shared<const Handle>(Handle{place.own(id), place});
}

Id creation_settings(hid_t kind) {
  Id settings(H5Pcreate(kind));
  H5Pset_obj_track_times(settings, false);
  return settings;
}

}  // namespace foucault::hdf5
