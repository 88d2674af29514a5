#include "foucault/signals/builder.h"

#include <algorithm>
#include <numeric>

#include "foucault/signals/text.h"
#include "foucault/support/error.h"

namespace foucault {

std::size_t SignalBuilder::Axis::Hash::operator()(const Coordinate& coordinate) const {
  return std::hash<double>()(coordinate.first) * 31 + std::hash<double>()(coordinate.second);
}

std::uint32_t SignalBuilder::Axis::index_of(Coordinate coordinate) {
  // Tables step along their axes, so the answer is nearly always the last one or the next.
  for (const std::uint32_t guess : {last_, last_ + 1})
    if (guess < coordinates.size() && coordinates[guess] == coordinate) return last_ = guess;
  // The coordinates that came in rising order need no hash table.
  if (indices_.empty() && (coordinates.empty() || coordinates.back() < coordinate)) {
    coordinates.push_back(coordinate);
    return last_ = coordinates.size() - 1;
  }
  const auto rising_end = coordinates.end() - indices_.size();
  if (const auto found = std::lower_bound(coordinates.begin(), rising_end, coordinate);
      found != rising_end && *found == coordinate)
    return last_ = found - coordinates.begin();
  const auto [place, is_new] = indices_.try_emplace(coordinate, coordinates.size());
  if (is_new) coordinates.push_back(coordinate);
  return last_ = place->second;
}

std::vector<std::uint32_t> SignalBuilder::Axis::sort() {
  std::vector<std::uint32_t> order(coordinates.size());
  std::iota(order.begin(), order.end(), 0);
  if (indices_.empty()) return order;
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return coordinates[i]; });
  std::vector<std::uint32_t> new_indices(order.size());
  std::vector<Coordinate> sorted;
  for (const std::uint32_t old_index : order) {
    new_indices[old_index] = sorted.size();
    sorted.push_back(coordinates[old_index]);
  }
  coordinates = std::move(sorted);
  indices_.clear();
  return new_indices;
}

std::size_t SignalBuilder::case_named(std::string_view name) {
  const auto [place, is_new] = case_indices_.try_emplace(std::string(name), cases_.size());
  if (is_new) cases_.push_back({.name = std::string(name)});
  return place->second;
}

std::uint32_t SignalBuilder::channel_named(std::string_view name) {
  std::size_t index = std::ranges::find(channels_, name) - channels_.begin();
  if (index == channels_.size())
    index = std::ranges::find(channels_, lower_case(name), lower_case) - channels_.begin();
  constexpr std::size_t most_channels = 1024;
  if (index == most_channels)
    throw InputError("channel {} is over the limit of {} channels", excerpt(name), most_channels);
  if (index == channels_.size()) channels_.emplace_back(name);
  return index;
}

void SignalBuilder::add(const Reading& reading) {
  entries_.push_back({static_cast<std::uint32_t>(reading.case_index),
                      frequencies_.index_of({reading.frequency_hz, 0}),
                      positions_.index_of({reading.z_mm, reading.x_mm}), channel_named(reading.channel),
                      static_cast<std::uint32_t>(reading.line), reading.base, reading.delta});
}

void SignalBuilder::add(const Signals& signals) {
  std::size_t i = 0;
  for (const CaseInfo& added : signals.cases) {
    if (case_indices_.contains(added.name))
      throw InputError("{}: there is already a case named {}", signals.source, excerpt(added.name));
    const std::size_t case_index = case_named(added.name);
    cases_[case_index] = added;
    for (const double frequency : signals.frequencies_hz) {
      for (std::size_t p = 0; p < signals.x_mm.size(); ++p) {
        const double z = signals.z_mm.empty() ? 0 : signals.z_mm[p];
        for (const std::string& channel : signals.channels) {
          if (is_known(signals.base[i]) || is_known(signals.delta[i]))
            add({case_index, frequency, signals.x_mm[p], z, channel, signals.base[i], signals.delta[i]});
          ++i;
        }
      }
    }
  }
}

/// Cases that share no points would need memory that grows with the square of the rows.
void SignalBuilder::check_size(const Signals& signals, std::size_t case_count) const {
  const double values =
      1.0 * case_count * signals.frequencies_hz.size() * signals.x_mm.size() * signals.channels.size();
  if (values <= std::max(4.0 * entries_.size(), 8e6)) return;
  throw InputError(
      "{}: {} readings are spread too thinly over {} cases, {} frequencies and {} positions; bring the cases "
      "to one grid, as 'import --grid' does file by file",
      signals.source, entries_.size(), case_count, signals.frequencies_hz.size(), signals.x_mm.size());
}

/// The n-th reading of a point goes to the n-th repeat of its case.
void SignalBuilder::split_repeats(const Signals& grid) {
  std::vector<std::uint32_t> seen(cases_.size() * grid.values_per_case());
  std::vector<std::uint32_t> repeat_of;
  std::vector<std::uint32_t> repeat_counts(cases_.size(), 1);
  for (const Entry& entry : entries_) {
    repeat_of.push_back(seen[grid.index(entry.case_index, entry.frequency, entry.position, entry.channel)]++);
    repeat_counts[entry.case_index] = std::max(repeat_counts[entry.case_index], repeat_of.back() + 1);
  }
  check_size(grid, std::reduce(repeat_counts.begin(), repeat_counts.end(), std::size_t{0}));
  std::vector<CaseInfo> repeats;
  std::vector<std::uint32_t> first_repeats;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    first_repeats.push_back(repeats.size());
    for (std::size_t repeat = 1; repeat <= repeat_counts[i]; ++repeat) {
      CaseInfo& copy = repeats.emplace_back(cases_[i]);
      if (repeat_counts[i] == 1) continue;
      if (copy.group.empty()) copy.group = copy.name;
      do copy.name += fmt::format("-{}", repeat);
      while (!case_indices_.try_emplace(copy.name, i).second);
    }
  }
  cases_ = std::move(repeats);
  auto repeat = repeat_of.begin();
  for (Entry& entry : entries_) entry.case_index = first_repeats[entry.case_index] + *repeat++;
}

Signals SignalBuilder::finish(const std::string& source, Repeats repeats) {
  if (entries_.empty()) throw InputError("{}: there are no readings in it", source);
  const auto new_frequencies = frequencies_.sort();
  const auto new_positions = positions_.sort();
  for (Entry& entry : entries_) {
    entry.frequency = new_frequencies[entry.frequency];
    entry.position = new_positions[entry.position];
  }
  Signals signals{.channels = channels_, .source = source};
  for (const Coordinate& frequency : frequencies_.coordinates)
    signals.frequencies_hz.push_back(frequency.first);
  for (const auto& [z, x] : positions_.coordinates) {
    signals.x_mm.push_back(x);
    signals.z_mm.push_back(z);
  }
  if (std::ranges::all_of(signals.z_mm, [](double z) { return z == 0; })) signals.z_mm = {};
  check_size(signals, cases_.size());
  if (repeats == Repeats::keep_as_cases) split_repeats(signals);
  signals.cases = std::move(cases_);
  signals.base.assign(signals.cases.size() * signals.values_per_case(), not_read);
  signals.delta = signals.base;
  for (; !entries_.empty(); entries_.pop_front()) {
    const Entry& entry = entries_.front();
    const std::size_t i = signals.index(entry.case_index, entry.frequency, entry.position, entry.channel);
    const auto differs = [](Complex earlier, Complex value) { return is_known(earlier) && earlier != value; };
    if (differs(signals.base[i], entry.base) || differs(signals.delta[i], entry.delta))
      throw InputError(
          "{}:{}: case {} already has another reading of {} at {} Hz and x = {} mm; give each repeat its own "
          "case name",
          source, entry.line, excerpt(signals.cases[entry.case_index].name),
          excerpt(channels_[entry.channel]), signals.frequencies_hz[entry.frequency],
          signals.x_mm[entry.position]);
    signals.base[i] = entry.base;
    signals.delta[i] = entry.delta;
  }
  return signals;
}

}  // namespace foucault
