#include "foucault/support/stop.h"

#include <utility>

namespace foucault {
namespace {

thread_local const std::atomic<bool>* stop_flag = nullptr;

}  // namespace

StopScope::StopScope(const std::atomic<bool>* flag) : outer_(std::exchange(stop_flag, flag)) {}

StopScope::~StopScope() { stop_flag = outer_; }

const std::atomic<bool>* StopScope::flag() { return stop_flag; }

void stop_if_asked() {
  if (stop_flag != nullptr && *stop_flag) throw Stopped();
}

}  // namespace foucault
