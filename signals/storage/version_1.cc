#include "foucault/signals/storage/version_1.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "foucault/signals/corrections.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

using Blanks = std::vector<std::string>;

/// What stands in `sentence` for each {} of `pattern`; empty if it is another sentence.
Blanks blanks_of(std::string_view sentence, std::string_view pattern) {
  Blanks blanks;
  for (bool is_first = true;; is_first = false) {
    const std::string_view words = pattern.substr(0, pattern.find("{}"));
    const bool is_last = words.size() == pattern.size();
    const std::size_t at = is_last ? sentence.rfind(words) : sentence.find(words);
    if (at == std::string_view::npos || (is_first && at > 0)) return {};
    if (!is_first) blanks.emplace_back(sentence.substr(0, at));
    if (is_last) return blanks;
    sentence.remove_prefix(at + words.size());
    pattern.remove_prefix(words.size() + 2);
  }
}

double number_in(const std::string& blank) { return parse_number(blank).value_or(0); }

/// From "0.5-1e-3".
Complex complex_in(const std::string& blank) {
  std::istringstream parts(blank);
  parts.imbue(std::locale::classic());
  double real = 0, imaginary = 0;
  parts >> real >> imaginary;
  return {real, imaginary};
}

/// Goes through the steps that made or changed single channels, under the names that they had then.
class ChannelReplay {
 public:
  explicit ChannelReplay(const Signals& header) : header_(header) {}

  void take(std::string_view step) {
    if (const Blanks found = blanks_of(step, "difference: {} is {} minus {}"); !found.empty()) {
      channels_[found[0]] = difference_of(channel(found[1]), channel(found[2]));
      channels_[found[0]].name = found[0];
    }
    for (const Blanks& item :
         items(step, "gain and phase from the notch in {}: {}", "{} at {} Hz by {} and {} degrees")) {
      auto& gain = series_[item[0]][number_in(item[1])].notch_gain;
      gain = gain.value_or(1) * std::polar(std::abs(number_in(item[2])), number_in(item[3]) * degree);
    }
    take_rotation(step);
    take_mix(step);
  }

  [[nodiscard]] ChannelInfo channel(const std::string& name) const {
    const auto found = channels_.find(name);
    return found == channels_.end() ? channel_called(name) : found->second;
  }

  /// The history rounded the frequencies.
  void give_series(CaseInfo& info) {
    for (const ChannelInfo& held : header_.channels)
      for (const auto& [frequency_hz, series] : series_[held.name])
        if (const auto f = match_frequencies({frequency_hz}, header_.frequencies_hz)[0])
          info.series[{held.name, header_.frequencies_hz[*f]}] = series;
  }

 private:
  /// The list that ends a step has one item for each channel and frequency.
  static std::vector<Blanks> items(std::string_view step, std::string_view pattern, std::string_view item) {
    std::vector<Blanks> all;
    if (const Blanks found = blanks_of(step, pattern); !found.empty())
      for (const std::string_view text : split(found.back(), ';'))
        if (Blanks blanks = blanks_of(text, item); !blanks.empty()) all.push_back(std::move(blanks));
    return all;
  }

  void take_rotation(std::string_view step) {
    for (const Blanks& item :
         items(step, "rotation that lays the lift-off in {} flat: {}", "{} at {} Hz by {} degrees")) {
      const ChannelInfo rotated = rotation_of(channel(item[0]));
      const double frequency_hz = number_in(item[1]);
      channels_[rotated.name] = rotated;
      series_[rotated.name][frequency_hz] =
          series_[item[0]][frequency_hz].rotated(number_in(item[2]) * degree);
    }
  }

  void take_mix(std::string_view step) {
    constexpr std::string_view pattern = "mix of {} Hz with z at {} Hz on the ring in {}: {}";
    for (const Blanks& item : items(step, pattern, "{} less ({}j) z + ({}j) conj z")) {
      const Blanks hertz = blanks_of(step, pattern);
      const double primary_hz = number_in(hertz[0]), auxiliary_hz = number_in(hertz[1]);
      const ChannelInfo mixed = mix_of(channel(item[0]), auxiliary_hz);
      channels_[mixed.name] = mixed;
      series_[mixed.name][primary_hz] = series_[item[0]][primary_hz].mixed(
          {complex_in(item[1]), complex_in(item[2])}, series_[item[0]][auxiliary_hz]);
    }
  }

  const Signals& header_;
  std::map<std::string, ChannelInfo> channels_;
  std::map<std::string, std::map<double, SeriesInfo>> series_;
};

ChannelInfo::Extent extent_in(const std::string& scenario, const ChannelInfo& channel, Origin origin) {
  if (channel.is_field() || (origin == Origin::measured && !channel.symbol().empty()))
    return ChannelInfo::Extent::whole;
  if (scenario.empty()) return ChannelInfo::Extent::unstated;
  const bool is_planar =
      contains(scenario, "geometry = \"planar\"") || contains(scenario, "geometry = 'planar'");
  return is_planar ? ChannelInfo::Extent::per_metre : ChannelInfo::Extent::whole;
}

/// A buried defect's top was stored as its depth too, and a slot had no height.
void migrate_depths(CaseInfo& info) {
  const auto number = [&](const char* key) {
    const auto found = info.numbers.find(key);
    return found == info.numbers.end() ? std::nullopt : std::optional(found->second);
  };
  const auto depth = number("depth_mm"), height = number("height_mm");
  if (!depth) return;
  if (height && depth == number("top_mm") && depth != height) info.numbers.erase("depth_mm");
  if (!height && number("length_mm") && info.origin == Origin::simulated) info.numbers["height_mm"] = *depth;
}

/// Taking a baseline off a second time changes nothing.
bool has_lost_baseline(const Signals& signals, std::size_t case_index, double ends) {
  Signals scan = select_cases(signals, {case_index});
  const std::vector<Complex> before = scan.delta;
  try {
    subtract_baseline(scan, ends);
  } catch (const InputError&) {
    return false;  // it is too short to have had one
  }
  double size = 0, change = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    constexpr double rounding_of_base = 1e-6;  // of which the next factor leaves 1e-12
    size = std::fmax(size, std::fmax(std::abs(before[i]), rounding_of_base * std::abs(scan.base[i])));
    change = std::fmax(change, std::abs(scan.delta[i] - before[i]));
  }
  return change <= 1e-6 * size;
}

}  // namespace

Version1Migration::Version1Migration(Signals& header, Origin origin) {
  shared_.origin = origin;
  ChannelReplay replay(header);
  std::size_t files_since_join = 0;
  for (const std::string& step : header.history) {
    const auto says = [&](std::string_view pattern) { return blanks_of(step, pattern); };
    // Corrections of one file add up, but those of several that were then joined do not.
    const auto add = [&](std::optional<double>& amount, const Blanks& found) {
      if (!found.empty()) amount = number_in(found[0]) + (files_since_join > 1 ? 0 : amount.value_or(0));
    };
    const auto refer_to = [&](Reference reference) {
      shared_.reference = before_baseline_ = reference;
      shared_.baseline_ends = 0;
    };
    if (step.starts_with("imported ") || step.starts_with("acquired with ")) ++files_since_join;
    if (step.starts_with("acquired with ") && origin == Origin::simulated)
      shared_.origin = Origin::virtual_bench;
    if (step.starts_with("reference: air")) refer_to(Reference::air);
    if (step.starts_with("reference: sound metal")) refer_to(Reference::sound_metal);
    if (const Blanks found = says("reference: the line through the outer {} %"); !found.empty()) {
      shared_.reference = Reference::baseline;
      shared_.baseline_ends = number_in(found[0]) / 100;
      is_baseline_in_doubt_ = false;
    }
    if (step.starts_with("joined ")) {
      is_joined_ = is_baseline_in_doubt_ = true;
      files_since_join = 0;
    }
    if (step.starts_with("resampled ")) is_baseline_in_doubt_ = false;  // the readings no longer tell
    add(shared_.stray_capacitance_pf, says("stray capacitance: {} pF removed"));
    add(shared_.wire_resistance_ohm, says("wire resistance: {} ohm removed"));
    replay.take(step);
  }
  for (ChannelInfo& channel : header.channels) {
    const ChannelInfo::Parts parts = channel.parts;
    channel = replay.channel(channel.name);
    channel.parts = parts;
    channel.extent = extent_in(header.scenario, channel, origin);
  }
  replay.give_series(shared_);
}

void Version1Migration::migrate(CaseInfo& info) const {
  CaseInfo stored = std::exchange(info, shared_);
  info.name = std::move(stored.name);
  info.label = std::move(stored.label);
  info.group = std::move(stored.group);
  info.is_test = stored.is_test;
  info.numbers = std::move(stored.numbers);
  const bool may_hold_repeats =
      info.origin != Origin::simulated && (info.origin != Origin::unknown || is_joined_);
  if (may_hold_repeats && !info.group.empty() && info.name.starts_with(info.group + '-'))
    info.group_kind = is_joined_ ? GroupKind::partial : GroupKind::repeats;
  migrate_depths(info);
}

void Version1Migration::migrate(Signals& signals, std::size_t case_index) const {
  CaseInfo& info = signals.cases[case_index];
  migrate(info);
  if (info.reference != Reference::baseline || !is_baseline_in_doubt_ ||
      has_lost_baseline(signals, case_index, info.baseline_ends))
    return;
  info.reference = before_baseline_;
  info.baseline_ends = 0;
}

}  // namespace foucault
