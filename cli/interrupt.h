#pragma once

#include <atomic>

namespace foucault::cli {

/// Ends the process as the signal would have, less the drafts of its outputs. For a signal's handler.
void end_by_signal(int number);
/// Makes that the answer to Ctrl-C, SIGTERM and a closed terminal or pipe, unless they are ignored.
void remove_drafts_when_stopped();

/// From now on Ctrl-C, SIGTERM and a closed terminal set the returned flag instead of ending the process,
/// and interrupt any wait for input.
const std::atomic<bool>& catch_interrupts();

}  // namespace foucault::cli
