#pragma once

#include <atomic>

// How a program that must live on, such as Python's interpreter, breaks off long work.
namespace foucault {

/// Not a std::exception, so that no handler takes it for the failure of one case and carries on.
struct Stopped {};

/// While it lives, this thread's work ends in `Stopped` soon after the flag is set. `parallel_for` hands the
/// flag on to its items, and looks at it before each.
class StopScope {
 public:
  explicit StopScope(const std::atomic<bool>* flag);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

  /// Null if this thread's work cannot be stopped.
  static const std::atomic<bool>* flag();

 private:
  const std::atomic<bool>* outer_;
};

/// For long stretches without a `parallel_for`. Each solve and each dense factorisation calls it.
void stop_if_asked();

}  // namespace foucault
