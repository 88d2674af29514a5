#include "foucault/support/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "foucault/support/error.h"
#include "foucault/support/input_file.h"

namespace foucault {

std::string read_file(const std::filesystem::path& file, std::size_t max_bytes) {
  InputFile input(file, max_bytes);
  std::string bytes;
  for (std::string piece; !(piece = input.next_piece()).empty();) bytes += piece;
  return bytes;
}

OutputFile::OutputFile(std::filesystem::path target) : target_(std::move(target)) {
  if (!target_.has_filename()) throw InputError("'{}' is not a file's name", target_.string());
  // The commit renames, which would replace a device or a folder instead of writing to it.
  std::error_code reported_by_open;
  const auto status = std::filesystem::status(target_, reported_by_open);
  if (exists(status) && !is_regular_file(status))
    throw InputError("{}: cannot write it: it is not an ordinary file", target_.string());
  // It would also replace a file that is protected against writing.
  if (exists(status) && faccessat(AT_FDCWD, target_.c_str(), W_OK, AT_EACCESS) != 0) fail();
  if (exists(status)) target_ = is_symlink(target_) ? canonical(target_) : target_;
  draft_ = target_.parent_path() / fmt::format(".{}.{}.draft", target_.filename().string(), getpid());
  std::error_code no_folder;
  std::filesystem::create_directories(absolute(target_).parent_path(), no_folder);
  if (no_folder) throw Error("{}: cannot write it: {}", target_.string(), no_folder.message());
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail();
  // A file that was kept private stays so. Not every file system has permissions.
  if (exists(status)) fchmod(descriptor_, static_cast<mode_t>(status.permissions()) | S_IRUSR | S_IWUSR);
}

OutputFile::~OutputFile() {
  close(descriptor_);
  unlink(draft_.c_str());
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

bool take_lock(int descriptor) { return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void OutputFile::append(std::string_view bytes) {
  if (!write_all(descriptor_, bytes)) fail();
}

void OutputFile::commit() {
  if (fsync(descriptor_) != 0 || rename(draft_.c_str(), target_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
  throw Error("{}: cannot write it: {}", target_.string(), std::strerror(errno));
}

void check_writable(const std::filesystem::path& file) { const OutputFile never_committed(file); }

void remove_stale_drafts(const std::filesystem::path& target) {
  std::error_code best_effort;
  for (const auto& entry : std::filesystem::directory_iterator(absolute(target).parent_path(), best_effort))
    if (entry.path().extension() == ".draft" &&
        entry.path().stem().stem() == "." + target.filename().string())
      remove(entry.path(), best_effort);
}

void refuse_to_overwrite(const std::filesystem::path& output,
                         const std::vector<std::filesystem::path>& inputs) {
  for (const std::filesystem::path& input : inputs)
    if (std::error_code absent; std::filesystem::equivalent(output, input, absent))
      throw InputError("{}: the output would replace an input; give it another name", output.string());
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
  OutputFile output(file);
  output.append(bytes);
  output.commit();
}

}  // namespace foucault
