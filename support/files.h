#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace foucault {

/// The file's bytes. One that is missing, unreadable or over `max_bytes` is an InputError.
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes);

/// False, with the cause in errno, if the bytes did not all go.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// Locks an open file for this process. False only if another holds it: a file system that has no locks, as
/// some clusters' have not, cannot tell.
[[nodiscard]] bool take_lock(int descriptor);

/// An output that is whole or absent: write to `draft()`, then `commit()`. Until then an earlier file of
/// that name is untouched, and without a commit the draft is removed. So are those that killed processes
/// left of the same file. Missing folders are made.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path target);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
  /// Adds to the draft, for writers that have no need of its path.
  void append(std::string_view bytes);
  /// Removes the earlier file ahead of the commit.
  void remove_earlier() const;
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
  std::size_t slot_ = 0;  ///< Among the open drafts.
};

/// Fails as writing the file would, so that long work need not be done first.
void check_writable(const std::filesystem::path& file);

/// Removes the drafts that this process has open. It is safe in a signal's handler, which is what it is for.
void remove_open_drafts();

/// Keeps other processes that ask for the same out of a folder, which it makes, for as long as it lasts.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// False if another process was there first.
  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  int descriptor_;
  bool is_held_;
};

/// Whether it is one of the `files`, under any name.
bool is_among(const std::filesystem::path& file, const std::vector<std::filesystem::path>& files);

/// An InputError if `output` is one of the `inputs`, under any name.
void refuse_to_overwrite(const std::filesystem::path& output,
                         const std::vector<std::filesystem::path>& inputs);

/// Writes the file whole or not at all.
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace foucault
