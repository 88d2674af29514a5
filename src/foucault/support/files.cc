#include "foucault/support/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "foucault/support/error.h"

namespace foucault {

std::string read_file(const std::filesystem::path& file, std::size_t max_bytes) {
  const auto refuse_past_limit = [&](std::size_t size) {
    if (size > max_bytes)
      throw InputError("{}: the file is over the limit of {} MiB", file.string(), max_bytes >> 20);
  };
  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  std::error_code has_no_size;  // a pipe
  if (const auto size = std::filesystem::file_size(file, has_no_size); !has_no_size) {
    refuse_past_limit(size);
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> block{};
  while (stream) {
    stream.read(block.data(), block.size());
    refuse_past_limit(bytes.size() + stream.gcount());
    bytes.append(block.data(), stream.gcount());
  }
  if (!stream.eof()) throw InputError("{}: cannot read it: {}", file.string(), std::strerror(errno));
  return bytes;
}

OutputFile::OutputFile(std::filesystem::path target) : target_(std::move(target)) {
  // The commit renames, which would replace a device or a folder instead of writing to it.
  std::error_code reported_by_open;
  const auto status = std::filesystem::status(target_, reported_by_open);
  if (exists(status) && !is_regular_file(status))
    throw InputError("{}: cannot write it: it is not an ordinary file", target_.string());
  if (exists(status)) target_ = is_symlink(target_) ? canonical(target_) : target_;
  draft_ = target_.parent_path() / fmt::format(".{}.{}.draft", target_.filename().string(), getpid());
  std::filesystem::create_directories(target_.parent_path(), reported_by_open);
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail();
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

void OutputFile::append(std::string_view bytes) {
  if (!write_all(descriptor_, bytes)) fail();
}

void OutputFile::commit() {
  if (fsync(descriptor_) != 0 || rename(draft_.c_str(), target_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
  throw Error("{}: cannot write it: {}", target_.string(), std::strerror(errno));
}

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
