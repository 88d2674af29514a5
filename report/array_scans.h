#pragma once

#include <string>
#include <vector>

#include "foucault/report/page.h"
#include "foucault/signals/signals.h"

namespace foucault::report {

/// Channels that lie side by side across a line scan, so that together they draw a C-scan.
struct ChannelArray {
  std::string name;  ///< Theirs, with * for the number.
  std::vector<std::size_t> channels;
  std::vector<double> along_mm;  ///< How far each one runs ahead of the probe's position.
  std::vector<double> across;
  std::string across_title;
};

/// Each set of channels whose names differ only in a number. They are placed as the signals' scenario says
/// or, without one, by their order.
std::vector<ChannelArray> arrays_in(const Signals& signals);

Image c_scan(const Signals& signals, const ChannelArray& array, std::size_t case_index,
             std::size_t frequency);

}  // namespace foucault::report
