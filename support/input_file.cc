#include "foucault/support/input_file.h"

#include <cerrno>
#include <cstring>

#include "foucault/support/error.h"

namespace foucault {

InputFile::InputFile(std::filesystem::path file, std::size_t max_bytes)
    : file_(std::move(file)), max_bytes_(max_bytes) {
  std::error_code has_no_size;  // a pipe
  if (const auto size = std::filesystem::file_size(file_, has_no_size); !has_no_size) refuse_past_limit(size);
  stream_.open(file_, std::ios::binary);
}

std::string InputFile::next_piece() {
  std::string piece(std::size_t{1} << 16, '\0');
  if (!stream_.read(piece.data(), std::ssize(piece)) && !stream_.eof())
    throw InputError("{}: cannot read it: {}", file_.string(), std::strerror(errno));
  piece.resize(stream_.gcount());
  refuse_past_limit(bytes_read_ += piece.size());
  return piece;
}

void InputFile::refuse_past_limit(std::size_t size) const {
  if (size > max_bytes_)
    throw InputError("{}: the file is over the limit of {} MiB", file_.string(), max_bytes_ >> 20);
}

}  // namespace foucault
