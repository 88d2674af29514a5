#include "foucault/fem/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "foucault/support/files.h"
#include "foucault/support/hash.h"

namespace foucault {
namespace {

constexpr int journal_version = 1;

/// Followed by the base readings, then the deviations.
struct RecordHead {
  std::uint64_t checksum = 0;  ///< Of the rest of the record.
  std::uint64_t index = 0;
  std::uint64_t unknowns = 0;
  double estimated_error = 0;
  double verified_error = 0;
};

std::size_t record_bytes(std::size_t readings) { return sizeof(RecordHead) + 2 * readings * sizeof(Complex); }

std::uint64_t checksum_of(std::string_view record) {
  return stable_hash(record.substr(sizeof(std::uint64_t)));
}

std::string encode_record(const SolvedCase& solved) {
  const Response& response = solved.response;
  const RecordHead head{0, solved.index, response.unknowns, response.estimated_error, solved.verified_error};
  std::string record(reinterpret_cast<const char*>(&head), sizeof head);
  for (const std::vector<Complex>* values : {&response.base, &response.delta})
    record.append(reinterpret_cast<const char*>(values->data()), values->size() * sizeof(Complex));
  const std::uint64_t checksum = checksum_of(record);
  std::memcpy(record.data(), &checksum, sizeof checksum);
  return record;
}

/// The stream's next record, unless it is torn.
std::optional<SolvedCase> read_record(std::istream& stream, std::size_t readings) {
  std::string record(record_bytes(readings), '\0');
  if (!stream.read(record.data(), static_cast<std::streamsize>(record.size()))) return std::nullopt;
  RecordHead head;
  std::memcpy(&head, record.data(), sizeof head);
  if (head.checksum != checksum_of(record)) return std::nullopt;
  SolvedCase solved{
      head.index,
      {std::vector<Complex>(readings), std::vector<Complex>(readings), head.estimated_error, head.unknowns},
      head.verified_error};
  const std::size_t bytes = readings * sizeof(Complex);
  std::memcpy(solved.response.base.data(), record.data() + sizeof head, bytes);
  std::memcpy(solved.response.delta.data(), record.data() + sizeof head + bytes, bytes);
  return solved;
}

bool is_in_use(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
  const bool is_locked = !take_lock(descriptor);
  close(descriptor);
  return is_locked;
}

}  // namespace

Journal::Journal(std::filesystem::path folder, std::uint64_t identity, std::size_t rank, std::size_t readings,
                 std::size_t first, std::size_t last)
    : folder_(std::move(folder)),
      prefix_(fmt::format("v{}-{:016x}-", journal_version, identity)),
      own_file_(folder_ / fmt::format("{}{}.journal", prefix_, rank)),
      readings_(readings),
      first_(first),
      places_(last - first) {
  open_own_file();
  look_again();
}

Journal::~Journal() {
  std::error_code best_effort;
  if (file_size(own_file_, best_effort) == 0) remove(own_file_, best_effort);
  close(descriptor_);
  rmdir(folder_.c_str());
}

void Journal::open_own_file() {
  std::error_code reported_by_open;
  create_directories(folder_, reported_by_open);
  descriptor_ = open(own_file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail();
  if (!take_lock(descriptor_)) {
    close(descriptor_);
    throw Error("{}: another foucault is running this same job", folder_.string());
  }
  const std::size_t size = file_size(own_file_);
  resize_file(own_file_, size - size % record_bytes(readings_));
}

void Journal::fail() const {
  throw Error("{}: cannot write it: {}; once that is mended, the same command carries on from here",
              folder_.string(), std::strerror(errno));
}

void Journal::append(const SolvedCase& solved) {
  if (!write_all(descriptor_, encode_record(solved))) fail();
}

void Journal::publish() const {
  if (fsync(descriptor_) != 0) fail();
}

void Journal::look_again() {
  files_.clear();
  std::ranges::fill(places_, Place{});
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    if (entry.path().extension() != ".journal") continue;
    if (is_of_this_run(entry.path()))
      index_file(entry.path());
    else
      holds_other_runs_ = true;
  }
}

void Journal::index_file(const std::filesystem::path& file) {
  const auto file_number = static_cast<std::uint32_t>(files_.size());
  files_.push_back(file);
  std::ifstream stream(file, std::ios::binary);
  for (std::uint32_t record = 1; stream; ++record)
    if (const auto solved = read_record(stream, readings_); solved && solved->index - first_ < places_.size())
      places_[solved->index - first_] = {file_number, record};
}

std::size_t Journal::case_count() const {
  return std::ranges::count_if(places_, [](Place place) { return place.record > 0; });
}

SolvedCase Journal::read(std::size_t index) const {
  const Place place = places_[index - first_];
  std::ifstream stream(files_[place.file], std::ios::binary);  // a thousand ranks' files cannot all stay open
  stream.seekg(static_cast<std::streamoff>((place.record - 1) * record_bytes(readings_)));
  std::optional<SolvedCase> solved = read_record(stream, readings_);
  if (!solved || solved->index != index)
    throw Error("{}: it changed while it was being read; run the same command again",
                files_[place.file].string());
  return std::move(*solved);
}

void Journal::discard() {
  std::error_code best_effort;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, best_effort))
    if (entry.path().extension() == ".journal" && (is_of_this_run(entry.path()) || !is_in_use(entry.path())))
      remove(entry.path(), best_effort);
}

bool Journal::is_of_this_run(const std::filesystem::path& file) const {
  return file.filename().string().starts_with(prefix_);
}

}  // namespace foucault
