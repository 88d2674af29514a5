#include "foucault/signals/storage/builder.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "foucault/signals/processing/passes.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {

namespace {

/// The distinct values of one coordinate of some points, sorted.
template <class Coordinate>
class GridAxis {
 public:
  template <class Points, class CoordinateOf>
  GridAxis(const Points& points, CoordinateOf coordinate_of) {
    for (const auto& point : points)
      if (values.empty() || values.back() != coordinate_of(point)) values.push_back(coordinate_of(point));
    if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
  }

  std::size_t index_of(Coordinate value) {
    // Tables step along their axes, so the answer is nearly always the last one or the next.
    for (const std::size_t guess : {last_, last_ + 1})
      if (guess < values.size() && values[guess] == value) return last_ = guess;
    return last_ = std::ranges::lower_bound(values, value) - values.begin();
  }

  std::vector<Coordinate> values;

 private:
  std::size_t last_ = 0;
};

/// False if they contradict each other.
bool merge_descriptions(CaseInfo& info, const CaseInfo& more) {
  for (const auto text : {&CaseInfo::label, &CaseInfo::group}) {
    if ((info.*text).empty()) info.*text = more.*text;
    if (!(more.*text).empty() && info.*text != more.*text) return false;
  }
  info.is_test |= more.is_test;
  info.series.insert(more.series.begin(), more.series.end());
  return std::ranges::all_of(more.numbers, [&](const auto& number) {
    return info.numbers.insert(number).first->second == number.second;
  });
}

auto corrections_of(const CaseInfo& info) {
  return std::tie(info.reference, info.baseline_ends, info.stray_capacitance_pf, info.wire_resistance_ohm);
}

}  // namespace

void SignalBuilder::append(std::vector<Run>& runs, Run reading) {
  if (!runs.empty()) {
    Run& run = runs.back();
    if (reading.case_index == run.case_index && reading.point == run.point + run.count &&
        reading.line == (run.line == 0 ? 0 : run.line + run.count)) {
      ++run.count;
      return;
    }
  }
  runs.push_back(reading);
}

template <class Visit>
void SignalBuilder::for_each_reading(Visit visit) const {
  for (const Run& run : runs_)
    for (std::uint32_t i = 0; i < run.count; ++i)
      visit(Run{run.case_index, run.point + i, run.line == 0 ? 0 : run.line + i});
}

std::size_t SignalBuilder::case_named(std::string_view name) {
  const auto [place, is_new] = case_indices_.try_emplace(std::string(name), cases_.size());
  if (is_new) cases_.push_back({.name = std::string(name)});
  return place->second;
}

std::uint32_t SignalBuilder::channel_named(std::string_view name) {
  std::size_t index = std::ranges::find(channels_, name, &ChannelInfo::name) - channels_.begin();
  if (index == channels_.size())
    index = std::ranges::find(channels_, lower_case(name),
                              [](const ChannelInfo& held) { return lower_case(held.name); }) -
            channels_.begin();
  constexpr std::size_t most_channels = 1024;
  if (index == most_channels)
    throw InputError("channel {} is over the limit of {} channels", excerpt(name), most_channels);
  if (index == channels_.size()) channels_.push_back(channel_called(std::string(name)));
  return index;
}

/// A table goes on as an earlier case did, or starts its last run or the whole scan again.
std::uint32_t SignalBuilder::point_index(const Point& point) {
  if (!runs_.empty())
    for (const std::uint32_t guess : {runs_.back().point + runs_.back().count, runs_.back().point, 0U})
      if (guess < points_.size() && points_[guess] == point) return guess;
  points_.push_back(point);
  return points_.size() - 1;
}

void SignalBuilder::add(const Reading& reading) {
  if (runs_.empty()) is_over_time_ = reading.time_s.has_value();
  if (is_over_time_ != reading.time_s.has_value())
    throw InputError("readings at frequencies and traces over time cannot be one set of signals");
  const Point point{reading.time_s.value_or(reading.frequency_hz), reading.z_mm, reading.x_mm,
                    channel_named(reading.channel)};
  append(runs_, {static_cast<std::uint32_t>(reading.case_index), point_index(point),
                 static_cast<std::uint32_t>(reading.line)});
  base_.push_back(reading.base);
  delta_.push_back(reading.delta);
}

void SignalBuilder::add_channels(const Signals& signals) {
  for (ChannelInfo added : signals.channels) {
    const std::size_t known = channels_.size();
    ChannelInfo& held = channel(added.name);
    if (channels_.size() > known) held = added;
    added.name = held.name;
    complete_each_other(held, added);
    if (added != held)
      throw InputError("{}: its channel {} is {}, but {} in an earlier file", signals.source,
                       excerpt(added.name), describe(added), describe(held));
  }
}

void SignalBuilder::add(const Signals& signals) {
  if (!runs_.empty() && is_over_time_ != signals.is_over_time())
    throw InputError("{}: of it and the earlier files, only one holds traces over time", signals.source);
  add_channels(signals);
  std::size_t i = 0;
  for (CaseInfo added : signals.cases) {
    for (const auto& [key, info] : std::exchange(added.series, {}))
      added.series[{channel(key.first).name, key.second}] = info;
    const std::size_t known = cases_.size();
    const std::size_t case_index = case_named(added.name);
    CaseInfo& held = cases_[case_index];
    if (cases_.size() > known) held = added;
    if (!merge_descriptions(held, added))
      throw InputError("{}: case {} has another label, group or number in an earlier file", signals.source,
                       excerpt(added.name));
    if (corrections_of(held) != corrections_of(added))
      throw InputError("{}: case {} has another reference or other corrections in an earlier file",
                       signals.source, excerpt(added.name));
    if (held.origin != added.origin) held.origin = Origin::unknown;
    for (const double sample : signals.samples()) {
      const auto time_s = signals.is_over_time() ? std::optional(sample) : std::nullopt;
      for (std::size_t p = 0; p < signals.x_mm.size(); ++p) {
        const double z = signals.z_mm.empty() ? 0 : signals.z_mm[p];
        for (const ChannelInfo& read : signals.channels) {
          if (is_known(signals.base[i]) || is_known(signals.delta[i]))
            add({case_index, sample, signals.x_mm[p], z, read.name, signals.base[i], signals.delta[i], 0,
                 time_s});
          ++i;
        }
      }
    }
  }
}

/// Signals with the points' samples, positions and channels, and nothing else.
Signals SignalBuilder::settle_grid(const std::string& source) {
  const auto position_of = [](const Point& point) { return std::pair(point.z_mm, point.x_mm); };
  GridAxis<double> samples(points_, [](const Point& point) { return point.sample; });
  GridAxis<std::pair<double, double>> positions(points_, position_of);
  const bool is_raster = std::ranges::any_of(points_, [](const Point& point) { return point.z_mm != 0; });
  Signals grid{.channels = channels_, .source = source};
  (is_over_time_ ? grid.times_s : grid.frequencies_hz) = samples.values;
  grid.x_mm.reserve(positions.values.size());
  for (const auto& [z, x] : positions.values) {
    grid.x_mm.push_back(x);
    if (is_raster) grid.z_mm.push_back(z);
  }
  check_size(grid, cases_.size());
  for (Point& point : points_)
    point.offset =
        grid.index(0, samples.index_of(point.sample), positions.index_of(position_of(point)), point.channel);
  return grid;
}

/// Cases that share no points would need memory that grows with the square of the rows.
void SignalBuilder::check_size(const Signals& grid, std::size_t case_count) const {
  const double values = 1.0 * case_count * grid.samples().size() * grid.x_mm.size() * grid.channels.size();
  if (values <= std::max(4.0 * delta_.size(), 8e6)) return;
  throw InputError(
      "{}: {} readings are spread too thinly over {} cases, {} {} and {} positions; bring the cases "
      "to one grid, as 'import --grid' does file by file",
      grid.source, delta_.size(), case_count, grid.samples().size(), is_over_time_ ? "times" : "frequencies",
      grid.x_mm.size());
}

std::size_t SignalBuilder::index_of(const Run& reading, std::size_t values_per_case) const {
  return reading.case_index * values_per_case + points_[reading.point].offset;
}

bool SignalBuilder::has_recurring_point(const Signals& grid) const {
  const std::size_t per_case = grid.values_per_case();
  std::vector<bool> is_read(cases_.size() * per_case);
  bool recurs = false;
  for_each_reading([&](const Run& reading) {
    auto was_read = is_read[index_of(reading, per_case)];
    recurs |= was_read;
    was_read = true;
  });
  return recurs;
}

/// Each line of a case is judged on its own, at each frequency and in each channel.
std::vector<std::uint32_t> SignalBuilder::repeat_of_each_reading(const Signals& grid) const {
  const std::size_t per_case = grid.values_per_case();
  std::vector<std::uint32_t> repeats(delta_.size());
  if (grid.x_mm.size() == 1) {  // spares a long run of sweeps the sorting
    std::vector<std::uint32_t> visits(cases_.size() * per_case);
    auto repeat = repeats.begin();
    for_each_reading([&](const Run& reading) { *repeat++ = visits[index_of(reading, per_case)]++; });
    return repeats;
  }
  const bool runs_along_z =
      !grid.z_mm.empty() && std::ranges::count(grid.x_mm, grid.x_mm[0]) == std::ssize(grid.x_mm);
  std::vector<std::uint32_t> line_starts(grid.x_mm.size());
  for (std::size_t p = 1; p < grid.z_mm.size() && !runs_along_z; ++p)
    line_starts[p] = grid.z_mm[p] == grid.z_mm[p - 1] ? line_starts[p - 1] : p;
  std::vector<std::uint32_t> places, lines;
  places.reserve(repeats.size());
  lines.reserve(repeats.size());
  for_each_reading([&](const Run& reading) {
    const std::uint32_t place =
        places.emplace_back(points_[reading.point].offset / channels_.size() % grid.x_mm.size());
    lines.push_back(index_of(reading, per_case) - (place - line_starts[place]) * channels_.size());
  });
  std::vector<std::uint32_t> order(places.size()), own_places;
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(lines))
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return lines[i]; });
  for (std::size_t start = 0, end = 0; start < order.size(); start = end) {
    for (own_places.clear(); end < order.size() && lines[order[end]] == lines[order[start]]; ++end)
      own_places.push_back(places[order[end]]);
    const std::vector<std::uint32_t> own =
        repeats_along_line(own_places, runs_along_z ? grid.z_mm : grid.x_mm);
    for (std::size_t i = start; i < end; ++i) repeats[order[i]] = own[i - start];
  }
  return repeats;
}

void SignalBuilder::split_repeats(const Signals& grid) {
  const std::vector<std::uint32_t> repeat_of = repeat_of_each_reading(grid);
  std::vector<std::uint32_t> repeat_counts(cases_.size(), 1);
  auto next_repeat = repeat_of.begin();
  for_each_reading([&](const Run& reading) {
    repeat_counts[reading.case_index] = std::max(repeat_counts[reading.case_index], *next_repeat++ + 1);
  });
  check_size(grid, std::reduce(repeat_counts.begin(), repeat_counts.end(), std::size_t{0}));
  std::vector<CaseInfo> repeats;
  std::vector<std::uint32_t> first_repeats;
  for (std::size_t i = 0; i < cases_.size(); ++i) {
    first_repeats.push_back(repeats.size());
    for (std::size_t repeat = 1; repeat <= repeat_counts[i]; ++repeat) {
      CaseInfo& copy = repeats.emplace_back(cases_[i]);
      if (repeat_counts[i] == 1) continue;
      if (copy.group.empty()) {
        copy.group = copy.name;
        copy.group_kind = GroupKind::repeats;
      }
      do copy.name += fmt::format("-{}", repeat);
      while (!case_indices_.try_emplace(copy.name, i).second);
    }
  }
  cases_ = std::move(repeats);
  next_repeat = repeat_of.begin();
  std::vector<Run> runs;
  for_each_reading([&](const Run& reading) {
    append(runs, {first_repeats[reading.case_index] + *next_repeat++, reading.point, reading.line});
  });
  runs_ = std::move(runs);
}

/// Gives each reading the mean of those at its point, leaving out any that were not read.
void SignalBuilder::average_recurring_points(const Signals& grid) {
  const std::size_t per_case = grid.values_per_case();
  std::vector<std::uint32_t> counts(cases_.size() * per_case), holders(counts.size());
  std::uint32_t i = 0;
  for_each_reading([&](const Run& reading) {
    const std::size_t point = index_of(reading, per_case);
    if (counts[point] == 0) holders[point] = i;
    if (is_known(delta_[i]) && ++counts[point] > 1) {
      ++averaged_count_;
      for (std::vector<Complex>* values : {&base_, &delta_})
        (*values)[holders[point]] +=
            ((*values)[i] - (*values)[holders[point]]) / static_cast<double>(counts[point]);
    }
    ++i;
  });
  i = 0;
  for_each_reading([&](const Run& reading) {
    for (std::vector<Complex>* values : {&base_, &delta_})
      (*values)[i] = (*values)[holders[index_of(reading, per_case)]];
    ++i;
  });
}

std::vector<Complex> SignalBuilder::in_grid_order(std::vector<Complex> values, const Signals& grid) const {
  const std::size_t per_case = grid.values_per_case();
  std::size_t in_order = 0;
  for_each_reading([&](const Run& reading) { in_order += index_of(reading, per_case) == in_order ? 1 : 0; });
  if (in_order == values.size() && in_order == grid.cases.size() * per_case) return values;
  std::vector<Complex> ordered(grid.cases.size() * per_case, not_read);
  auto value = values.begin();
  for_each_reading([&](const Run& reading) {
    const Point& point = points_[reading.point];
    Complex& stored = ordered[index_of(reading, per_case)];
    if (is_known(stored) && stored != *value)
      throw InputError(
          "{}{}: case {} already has another reading of {} at {} {} and x = {} mm; give each repeat its own "
          "case name",
          grid.source, reading.line == 0 ? "" : fmt::format(":{}", reading.line),
          excerpt(grid.cases[reading.case_index].name), excerpt(channels_[point.channel].name), point.sample,
          is_over_time_ ? "s" : "Hz", point.x_mm);
    stored = *value++;
  });
  return ordered;
}

Signals SignalBuilder::finish(const std::string& source, Repeats repeats) {
  if (runs_.empty()) throw InputError("{}: there are no readings in it", source);
  Signals signals = settle_grid(source);
  if (repeats == Repeats::keep_as_cases && has_recurring_point(signals)) {
    split_repeats(signals);
    if (has_recurring_point(signals)) average_recurring_points(signals);
  }
  signals.cases = std::move(cases_);
  signals.base = in_grid_order(std::move(base_), signals);
  signals.delta = in_grid_order(std::move(delta_), signals);
  return signals;
}

}  // namespace foucault
