#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>

namespace foucault {

/// The processes that share one run and its folder. By default this process alone.
struct Ranks {
  std::size_t own = 0;
  std::size_t count = 1;
  std::function<void()> wait_for_all = [] {};
};

/// Whether mpirun or srun started several ranks, and what as.
enum class Launch {
  alone,
  direct,  ///< This very process.
  script   ///< One that started this one. MPI starts only once in a rank, so it is not ours to start.
};

Launch find_launch();

/// Joins the launcher's other ranks. Those with the same `job` share a run; a rank with another is on its
/// own.
class MpiSession {
 public:
  explicit MpiSession(std::uint64_t job);
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  /// Leaving by an exception skips MPI's farewell, which makes the launcher stop the other ranks.
  ~MpiSession();

  [[nodiscard]] const Ranks& ranks() const { return ranks_; }
  /// This rank's share of the machine's cores.
  [[nodiscard]] std::size_t own_cores() const;

 private:
  Ranks ranks_;
  int ranks_on_machine_ = 1;
};

/// For copies of a script that may all ask for the same job: waits until no other process is doing it.
class JobTurn {
 public:
  JobTurn(const std::filesystem::path& output, std::uint64_t job);
  JobTurn(const JobTurn&) = delete;
  JobTurn& operator=(const JobTurn&) = delete;
  ~JobTurn();

  /// Whether another process wrote the output meanwhile.
  [[nodiscard]] bool is_done() const { return is_done_; }

 private:
  std::filesystem::path lock_file_;
  int descriptor_ = -1;
  bool is_done_ = false;
};

}  // namespace foucault
