#include "foucault/signals/processing/passes.h"

#include <algorithm>
#include <cmath>

namespace foucault {
namespace {

/// Where each of the probe's passes ends: after the turns from which it goes back more than `reach`.
std::vector<std::size_t> pass_ends(const std::vector<double>& x, double reach) {
  std::vector<std::size_t> ends;
  std::size_t start = 0, lowest = 0, highest = 0;
  for (std::size_t i = 1; i < x.size(); ++i) {
    const std::size_t turn = std::max(lowest, highest);
    const double way_back = turn == highest ? x[turn] - x[i] : x[i] - x[turn];
    if (x[highest] - x[lowest] <= reach || way_back <= reach) {
      if (x[i] <= x[lowest]) lowest = i;
      if (x[i] >= x[highest]) highest = i;
      continue;
    }
    std::size_t arrival = turn;
    while (arrival > start && x[arrival - 1] == x[turn]) --arrival;
    // A rest at the turn serves both passes, unless the probe flies back from there.
    const bool flies_back =
        std::abs(x[turn + 1] - x[turn]) > std::max(reach, std::abs(x[turn] - x[arrival - 1]));
    start = flies_back ? turn + 1 : (arrival + turn) / 2 + 1;
    ends.push_back(start);
    lowest = highest = i = start;
  }
  ends.push_back(x.size());
  return ends;
}

}  // namespace

std::vector<std::uint32_t> repeats_along_line(std::span<const std::uint32_t> places,
                                              std::span<const double> positions) {
  const auto [first, last] = std::ranges::minmax(places);
  std::vector<std::uint32_t> visits(last - first + 1), repeats(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) repeats[i] = visits[places[i] - first]++;
  const std::uint32_t most_visits = std::ranges::max(visits);
  if (first == last || most_visits == 1) return repeats;

  std::vector<double> x(places.size());
  std::ranges::transform(places, x.begin(), [&](std::uint32_t place) { return positions[place]; });
  const std::vector<std::size_t> ends = pass_ends(x, (positions[last] - positions[first]) / 2);
  const auto places_read = [&](std::uint32_t times) {
    return std::ranges::count_if(visits, [&](std::uint32_t count) { return count >= times; });
  };
  if (ends.size() > most_visits && 2 * places_read(2) > places_read(1)) return repeats;

  // A pass that mostly fills in new places, as an interlaced scan's does, is no repeat. Nor is a return home.
  std::vector<std::uint32_t> last_pass(visits.size());  // from 1
  std::uint32_t repeat = 0, pass = 0, first_pass_of_repeat = 1;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    ++pass;
    std::size_t read = 0, read_before = 0;
    for (const std::uint32_t place : places.subspan(start, end - start)) {
      std::uint32_t& latest = last_pass[place - first];
      read += latest != pass ? 1 : 0;
      read_before += latest != pass && latest >= first_pass_of_repeat ? 1 : 0;
      latest = pass;
    }
    if (read > 1 && 2 * read_before > read) {
      ++repeat;
      first_pass_of_repeat = pass;
    }
    std::fill(repeats.begin() + start, repeats.begin() + end, repeat);
    start = end;
  }
  return repeats;
}

}  // namespace foucault
