#include "foucault/support/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstring>

#include "foucault/support/error.h"
#include "foucault/support/input_file.h"

namespace foucault {
namespace {

/// In memory that is never freed, as a signal's handler may read it at any moment.
struct OpenDraft {
  std::atomic<bool> is_taken, is_ready;
  std::array<char, PATH_MAX> path;
};
std::array<OpenDraft, 16> open_drafts;

/// Past the last slot if all are taken; that draft is then left to the next writer of its file.
std::size_t note_open_draft(const std::string& path) {
  for (std::size_t slot = 0; slot < open_drafts.size() && path.size() < PATH_MAX; ++slot) {
    OpenDraft& draft = open_drafts[slot];
    if (draft.is_taken.exchange(true)) continue;
    std::copy_n(path.c_str(), path.size() + 1, draft.path.begin());
    draft.is_ready = true;
    return slot;
  }
  return open_drafts.size();
}

void forget_open_draft(std::size_t slot) {
  if (slot == open_drafts.size()) return;
  open_drafts[slot].is_ready = false;
  open_drafts[slot].is_taken = false;
}

/// A draft is ".NAME.PID.draft", and its writer holds a lock on it. A draft may have a draft.
void remove_drafts_of_killed(const std::filesystem::path& target) {
  std::error_code best_effort;
  const std::string name = '.' + target.filename().string();
  for (const auto& entry : std::filesystem::directory_iterator(absolute(target).parent_path(), best_effort)) {
    if (!entry.path().native().ends_with(".draft")) continue;
    const std::filesystem::path drafted = entry.path().stem().stem();
    if (drafted != name && !(drafted.extension() == ".draft" && drafted.stem().stem() == '.' + name))
      continue;
    const int descriptor = open(entry.path().c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0 && take_lock(descriptor)) unlink(entry.path().c_str());
    close(descriptor);
  }
}

}  // namespace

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
  remove_drafts_of_killed(target_);
  slot_ = note_open_draft(draft_.string());  // first, as a signal may come the moment that it exists
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    forget_open_draft(slot_);
    fail();
  }
  static_cast<void>(take_lock(descriptor_));  // its name is this process's own
  // A file that was kept private stays so. Not every file system has permissions.
  if (exists(status)) fchmod(descriptor_, static_cast<mode_t>(status.permissions()) | S_IRUSR | S_IWUSR);
}

OutputFile::~OutputFile() {
  close(descriptor_);
  unlink(draft_.c_str());
  forget_open_draft(slot_);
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

void OutputFile::remove_earlier() const {
  if (unlink(target_.c_str()) != 0 && errno != ENOENT) fail();
}

void OutputFile::commit() {
  if (fsync(descriptor_) != 0 || rename(draft_.c_str(), target_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
  throw Error("{}: cannot write it: {}", target_.string(), std::strerror(errno));
}

void check_writable(const std::filesystem::path& file) { const OutputFile never_committed(file); }

void remove_open_drafts() {
  for (const OpenDraft& draft : open_drafts)
    if (draft.is_ready) unlink(draft.path.data());
}

FolderLock::FolderLock(const std::filesystem::path& folder) {
  std::error_code reported_by_open;
  create_directories(folder, reported_by_open);
  descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) throw Error("{}: cannot write there: {}", folder.string(), std::strerror(errno));
  is_held_ = take_lock(descriptor_);
}

FolderLock::~FolderLock() { close(descriptor_); }

bool is_among(const std::filesystem::path& file, const std::vector<std::filesystem::path>& files) {
  return std::ranges::any_of(files, [&](const std::filesystem::path& other) {
    std::error_code absent;
    return equivalent(file, other, absent);
  });
}

void refuse_to_overwrite(const std::filesystem::path& output,
                         const std::vector<std::filesystem::path>& inputs) {
  if (is_among(output, inputs))
    throw InputError("{}: the output would replace an input; give it another name", output.string());
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
  OutputFile output(file);
  output.append(bytes);
  output.commit();
}

}  // namespace foucault
