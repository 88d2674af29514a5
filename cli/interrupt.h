#pragma once

#include <atomic>

namespace foucault::cli {

/// From now on Ctrl-C, SIGTERM and a closed terminal set the returned flag instead of ending the process,
/// and interrupt any wait for input.
const std::atomic<bool>& catch_interrupts();

}  // namespace foucault::cli
