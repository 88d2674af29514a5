#pragma once

#include <cstddef>
#include <functional>

namespace foucault {

/// Limits the threads of all later parallel work in this process; 0 means one per core.
void set_thread_count(std::size_t threads);
std::size_t thread_count();

/// Calls `work(i)` for each i below `count`, in any order, and rethrows a failure. Calls may nest.
/// Results must not depend on the order: give each i its own output and its own random stream.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace foucault
