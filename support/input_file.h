#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>

namespace foucault {

/// A file or a pipe, read in pieces. One that is missing, unreadable or over `max_bytes` is an InputError.
class InputFile {
 public:
  InputFile(std::filesystem::path file, std::size_t max_bytes);

  /// 64 KiB until the file runs out, and then empty.
  std::string next_piece();

 private:
  void refuse_past_limit(std::size_t size) const;

  std::filesystem::path file_;
  std::size_t max_bytes_;
  std::size_t bytes_read_ = 0;
  std::ifstream stream_;
};

}  // namespace foucault
