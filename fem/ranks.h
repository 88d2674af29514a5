#pragma once

#include <cstddef>
#include <functional>

namespace foucault {

/// The processes that share one run and its folder. By default this process alone.
struct Ranks {
  std::size_t own = 0;
  std::size_t count = 1;
  std::function<void()> wait_for_all = [] {};
};

/// Joins the other processes if an MPI launcher started this one; else MPI is never touched.
class MpiSession {
 public:
  MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
  /// Leaving by an exception skips MPI's farewell, which makes the launcher stop the other ranks.
  ~MpiSession();

  [[nodiscard]] const Ranks& ranks() const { return ranks_; }
  /// This rank's share of the machine's cores.
  [[nodiscard]] std::size_t own_cores() const;

 private:
  Ranks ranks_;
  bool is_started_ = false;
  int ranks_on_machine_ = 1;
};

}  // namespace foucault
