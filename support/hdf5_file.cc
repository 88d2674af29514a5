#include <cerrno>
#include <cstring>
#include <fstream>

#include "foucault/support/error.h"
#include "foucault/support/hdf5_handle.h"

namespace foucault::hdf5 {
namespace {

void start_library() {
  // Should a disk fail a file's closing, HDF5's own clean-up at exit would close it again and crash.
  [[maybe_unused]] static const herr_t once = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Id access_settings() {
  Id settings(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_sec2(settings);  // the driver whose handle is a descriptor
  H5Pset_libver_bounds(settings, H5F_LIBVER_V18, H5F_LIBVER_LATEST);  // from 1.8 on, metadata has checksums
  H5Pset_file_locking(settings, false, true);  // cluster file systems lack it, and no file changes in place
  H5Pset_sieve_buf_size(settings, 0);  // a write then fails at once, not unseen when its dataset closes
  return settings;
}

Group open_root(const std::filesystem::path& file) {
  start_library();
  const Place place{file.string()};
  hid_t id = H5Fopen(file.c_str(), H5F_ACC_RDONLY, access_settings());
  // In Python, h5py may hold the file open in the same library, which from 1.14 on wants the same locking.
  if (id < 0) id = H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  const Id opened = place.own(id);
  return Group(make_handle(H5Gopen2(opened, "/", H5P_DEFAULT), place));
}

std::string format_name(const Group& root) {
  try {
    return root.has_attribute("format_version") ? root.text_attribute("format") : "";
  } catch (const InputError&) {
    return "";  // another program's attributes of the same names
  }
}

std::shared_ptr<const Handle> create_file(OutputFile& output, const std::string& name) {
  start_library();
  output.append(
      std::string(spare_room, '\0'));  // HDF5 writes before we can make room, so see that there is some
  return make_handle(
      H5Fcreate(output.draft().c_str(), H5F_ACC_TRUNC, creation_settings(H5P_FILE_CREATE), access_settings()),
      {name, "", true});
}

}  // namespace

bool is_hdf5(const std::filesystem::path& file) {
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  std::error_code is_missing;
  if (!std::filesystem::is_regular_file(file, is_missing)) return false;  // a pipe can be read only once
  std::string start(signature.size(), ' ');
  std::ifstream(file, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == signature;
}

std::string format_of(const std::filesystem::path& file) { return format_name(open_root(file)); }

Group open(const std::filesystem::path& file) { return open_root(file); }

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
      file_(create_file(output_, file.string())),
      root_(make_handle(H5Gopen2(file_->id, "/", H5P_DEFAULT), file_->place)) {
  root_.set_attribute("format", std::string(format.name));
  write_attribute<std::int64_t>(*file_, "format_version", format.version);
}

void Writer::commit() {
  file_->place.check(H5Fflush(file_->id, H5F_SCOPE_GLOBAL));
  hsize_t used = 0;
  file_->place.check(H5Fget_filesize(file_->id, &used));
  resize_file(output_.draft(), used);  // gives back the spare room
  root_ = Group(nullptr);
  file_.reset();
  output_.commit();
}

}  // namespace foucault::hdf5
