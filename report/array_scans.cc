#include "foucault/report/array_scans.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <set>

#include "foucault/inspection/problem/channel_places.h"
#include "foucault/inspection/scenario.h"
#include "foucault/report/signal_plots.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/signals/processing/scans.h"

namespace foucault::report {
namespace {

/// Fewer are read more easily as curves.
constexpr std::size_t fewest_array_channels = 4;

std::string without_numbers(const std::string& name) {
  std::string stem;
  for (const char letter : name) {
    if (std::isdigit(static_cast<unsigned char>(letter)) == 0)
      stem += letter;
    else if (!stem.ends_with('*'))
      stem += '*';
  }
  return stem;
}

/// Leaves the array as it is unless the set-up has each of its channels, and each at a place of its own.
void place_channels(const Signals& signals, const Setup& setup, ChannelArray& array) {
  const std::vector<std::string> names = channel_names(setup);
  const std::vector<Placement> places = channel_places(setup);
  const bool is_tube = setup.specimen.geometry == Geometry::tube;
  ChannelArray placed{array.name, array.channels, {}, {}, is_tube ? "round the tube (mm)" : "z (mm)"};
  for (const std::size_t channel : array.channels) {
    const std::size_t known = std::ranges::find(names, signals.channels[channel].name) - names.begin();
    if (known == names.size()) return;
    placed.along_mm.push_back(places[known].x / millimetre);
    placed.across.push_back((places[known].z + places[known].around * setup.specimen.arc_radius()) /
                            millimetre);
  }
  if (std::set(placed.across.begin(), placed.across.end()).size() == placed.across.size())
    array = std::move(placed);
}

}  // namespace

std::vector<ChannelArray> arrays_in(const Signals& signals) {
  if (signals.x_mm.size() < 2 || !signals.z_mm.empty()) return {};
  std::map<std::string, std::vector<std::size_t>> by_stem;
  for (std::size_t i = 0; i < signals.channels.size(); ++i)
    by_stem[without_numbers(signals.channels[i].name)].push_back(i);
  std::erase_if(by_stem, [](const auto& entry) { return entry.second.size() < fewest_array_channels; });
  if (by_stem.empty()) return {};
  const std::optional<Scenario> scenario =
      signals.scenario.empty() ? std::nullopt
                               : std::optional(parse_scenario(signals.scenario, signals.source));
  std::vector<ChannelArray> arrays;
  for (const auto& [stem, channels] : by_stem) {
    ChannelArray& array =
        arrays.emplace_back(ChannelArray{stem, channels, std::vector<double>(channels.size()),
                                         std::vector<double>(channels.size()), "channel, in order"});
    std::iota(array.across.begin(), array.across.end(), 1);
    if (scenario) place_channels(signals, scenario->setup(), array);
  }
  return arrays;
}

Image c_scan(const Signals& signals, const ChannelArray& array, std::size_t case_index,
             std::size_t frequency) {
  TraceSet set = scan_traces(signals, {&case_index, 1}, frequency, array.channels.front());
  set.title = fmt::format("{} at {}", array.name, sample_text(signals, frequency));
  set.traces.front().values.clear();
  const double middle =
      std::reduce(array.along_mm.begin(), array.along_mm.end()) / std::ssize(array.along_mm);
  Signals raster{.x_mm = {}};
  for (std::size_t i = 0; i < array.channels.size(); ++i) {
    // Staggered rows pass a place at different times.
    std::vector<double> positions = signals.x_mm;
    for (double& x : positions)
      x -= std::abs(array.along_mm[i] - middle) < 1e-9 ? 0 : array.along_mm[i] - middle;
    const std::vector<Complex> row =
        interpolate(signals.x_mm,
                    scan_values(signals, case_index, frequency, array.channels[i], set.is_change), positions);
    set.traces.front().values.insert(set.traces.front().values.end(), row.begin(), row.end());
    for (const double x : signals.x_mm) raster.x_mm.push_back(x + middle);
    raster.z_mm.resize(raster.x_mm.size(), array.across[i]);
  }
  Image image = c_scan(raster, set, only_component(set.channel).value_or(Component::magnitude));
  image.y.title = array.across_title;
  return image;
}

}  // namespace foucault::report
