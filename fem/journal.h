#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "foucault/fem/case_solving.h"

namespace foucault {

/// The solved cases of an unfinished run: in a folder, one file for each rank, of records that are only ever
/// appended. A record has a checksum, so one that a kill or a full disk tore is passed over. The files' names
/// hold the run's identity and the format's version, so another run's records are never read.
class Journal {
 public:
  /// Takes this rank's file for the cases from `first` up to `last`, and reads what all ranks have so far.
  Journal(std::filesystem::path folder, std::uint64_t identity, std::size_t rank, std::size_t readings,
          std::size_t first, std::size_t last);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  /// Leaves no empty file or folder behind.
  ~Journal();

  [[nodiscard]] bool holds_other_runs() const { return holds_other_runs_; }
  /// As of the last `look_again()`, like `has` and `read`.
  [[nodiscard]] std::size_t case_count() const;
  [[nodiscard]] bool has(std::size_t index) const { return places_[index - first_].record > 0; }
  [[nodiscard]] SolvedCase read(std::size_t index) const;

  void append(const SolvedCase& solved);
  /// Lets other machines see what was appended.
  void publish() const;
  void look_again();
  /// Deletes the records of all ranks, and of runs that were given up, when the output is complete.
  void discard();

 private:
  struct Place {
    std::uint32_t file = 0;
    std::uint32_t record = 0;  ///< From 1; 0 if there is none.
  };

  [[nodiscard]] bool is_of_this_run(const std::filesystem::path& file) const;
  void open_own_file();
  void index_file(const std::filesystem::path& file);
  [[noreturn]] void fail() const;

  std::filesystem::path folder_;
  std::string prefix_;
  std::filesystem::path own_file_;
  std::size_t readings_;
  std::size_t first_;
  int descriptor_ = -1;
  bool holds_other_runs_ = false;
  std::vector<std::filesystem::path> files_;
  std::vector<Place> places_;
};

}  // namespace foucault
