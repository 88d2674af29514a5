#include "foucault/indications/search/standard.h"

#include <algorithm>
#include <cmath>

#include "foucault/inspection/scenario.h"
#include "foucault/signals/channels.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/listed.h"

namespace foucault::indications {
namespace {

/// A mark whose phase is noisier than this would put every depth out by several per cent.
constexpr double noisiest_mark_deg = 5;

/// What one indication of a standard is. With neither a depth nor a support, it is passed over.
struct Known {
  std::optional<Depth> depth;
  bool is_support = false;
  std::optional<double> x_mm;
};

Depth depth_of(double percent, bool is_near) {
  return percent > 99.5 ? Depth{100} : Depth{percent, is_near ? Side::near : Side::far};
}

Known known_from_word(const std::string& word) {
  const std::string text = lower_case(word);
  if (text == "support" || text == "-") return {.is_support = text != "-"};
  const bool is_near = text.starts_with("near-");
  const auto percent =
      parse_number(trimmed(replaced(replaced(replaced(text, "near-", ""), "far-", ""), "%", "")));
  if (!percent || *percent < 1 || *percent > 100)
    throw InputError(
        "--standard-flaws has {}; each is a per cent of the wall such as 60 or near-20, or support, or -",
        excerpt(word));
  return {depth_of(*percent, is_near)};
}

/// From the depths of its top and bottom, as shares of the wall.
Known known_from_extent(double top, double bottom, bool is_metal) {
  if (top >= 0.999) return {.is_support = is_metal};
  if (top > 0.001 && bottom < 0.999) return {};
  return {depth_of(100 * (std::min(bottom, 1.0) - std::max(top, 0.0)), top <= 0.001)};
}

/// One for each place along x, as several pits round a tube give one indication.
std::vector<Known> known_from_scenario(const Inspection& inspection) {
  const double wall = inspection.setup.specimen.wall_thickness();
  std::vector<Known> all;
  for (const Body& defect : inspection.defects) {
    const SectionBox box = bounding_box(defect);
    const bool is_filled = defect.material.conductivity > 0;
    Known known = is_filled && box.top < 0.999 * wall
                      ? Known()
                      : known_from_extent(box.top / wall, box.bottom / wall, is_filled);
    known.x_mm = (box.left + box.right) / 2 / millimetre;
    if (std::ranges::none_of(all,
                             [&](const Known& other) { return std::abs(*other.x_mm - *known.x_mm) < 0.5; }))
      all.push_back(known);
  }
  return all;
}

std::vector<Known> known_from_numbers(const CaseInfo& info) {
  const auto number = [&](const std::string& key) {
    return info.numbers.contains(key) ? info.numbers.at(key) : not_a_number;
  };
  const std::string words = lower_case(info.label + ' ' + info.name);
  const double wall = info.wall_mm.value_or(number("wall_mm")), top = number("top_mm") / wall;
  const double percent =
      std::isnan(number("depth_percent")) ? 100 * number("depth_mm") / wall : number("depth_percent");
  if (contains(words, "support") || contains(words, "baffle") || is_among("ring", replaced(words, "-", " ")))
    return {{.is_support = !(top < 0.999)}};
  if (top >= 0.999) return {{}};
  if (!(percent >= 1)) return {};
  return {{depth_of(percent,
                    std::isnan(top) ? contains(words, "near") || contains(words, "inner") : top <= 0.001)}};
}

/// The standard's readings in the survey's own order of series, with NaN for those that it lacks.
Signals aligned_with(Signals standard, const Signals& header) {
  require_frequencies(standard, "a standard");
  add_named_differences(standard, names_of(header.channels));
  const Signals shared =
      select_shared_readings(standard, header.frequencies_hz, header.channels, header.source);
  const auto frequencies = match_frequencies(header.frequencies_hz, shared.frequencies_hz);
  const auto channels = match_channels(header.channels, shared.channels);
  standard.frequencies_hz = header.frequencies_hz;
  standard.channels = header.channels;
  standard.base.assign(standard.cases.size() * standard.values_per_case(), not_read);
  standard.delta = standard.base;
  for (std::size_t f = 0; f < frequencies.size(); ++f)
    for (std::size_t c = 0; c < channels.size(); ++c)
      for (std::size_t i = 0; frequencies[f] && channels[c] && i < standard.cases.size(); ++i)
        for (std::size_t p = 0; p < standard.x_mm.size(); ++p)
          for (const auto part : {&Signals::base, &Signals::delta})
            (standard.*part)[standard.index(i, f, p, c)] =
                (shared.*part)[shared.index(i, frequencies[f].value_or(0), p, channels[c].value_or(0))];
  return standard;
}

struct StandardPull {
  Pull pull;
  Sight sight;
  std::vector<Stretch> stretches;
  std::vector<Known> known;  ///< One for each of them.
};

std::string places_text(const std::vector<StandardPull>& pulls) {
  std::vector<std::string> places;
  for (const StandardPull& each : pulls)
    for (const Stretch& stretch : each.stretches)
      places.push_back(fmt::format("{:.0f}", stretch.x_mm + 0.01));
  return places.empty() ? "no indication"
                        : fmt::format("{} indications, at x = {} mm", places.size(), listed(places));
}

void name_in_order(std::vector<StandardPull>& pulls, const std::vector<std::string>& words,
                   const std::string& source) {
  std::size_t count = 0;
  for (StandardPull& each : pulls)
    for (Known& known : each.known)
      if (count++ < words.size()) known = known_from_word(words[count - 1]);
  if (count != words.size())
    throw InputError("{}: it shows {}, and --standard-flaws names {}; write - for each one to pass over",
                     source, places_text(pulls), words.size());
}

void name_from_cases(std::vector<StandardPull>& pulls, const Signals& standard) {
  std::optional<Scenario> scenario;
  if (!standard.scenario.empty() && is_simulated(standard))
    scenario = parse_scenario(standard.scenario, standard.source + " (its scenario)");
  const auto ask_for_list = [&] {
    return InputError(
        "{}: it shows {}, but not what they are; name them in order, as in --standard-flaws "
        "100,80,60,40,20,support, "
        "or give each case a depth_percent",
        standard.source, places_text(pulls));
  };
  bool has_depth = false;
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    const CaseInfo& info = standard.cases[i];
    const std::vector<Stretch>& stretches = pulls[i].stretches;
    std::vector<Known> all = known_from_numbers(info);
    if (scenario && scenario->case_count() == pulls.size() && scenario->draw(i).name == info.name)
      all = known_from_scenario(scenario->draw(i).inspection);
    for (const Known& known : all) {
      if (!known.depth && !known.is_support) continue;
      const auto is_there = [&](const Stretch& stretch) {
        if (known.x_mm && all.size() > 1)
          return pulls[i].pull.x_mm[stretch.first] <= *known.x_mm &&
                 *known.x_mm <= pulls[i].pull.x_mm[stretch.last - 1];
        return stretch.ratio > 0.5 * std::ranges::max(stretches, {}, &Stretch::ratio).ratio;
      };
      const auto count = std::ranges::count_if(stretches, is_there);
      if (count == 0 && known.is_support) continue;  // a good mix leaves none
      if (count == 0)
        throw InputError("{}: the flaw of case '{}' does not show above its noise", standard.source,
                         info.name);
      Known& place = pulls[i].known[std::ranges::find_if(stretches, is_there) - stretches.begin()];
      if (count > 1 || place.depth || place.is_support) throw ask_for_list();
      place = known;
      has_depth |= known.depth.has_value();
    }
  }
  if (!has_depth) throw ask_for_list();
}

Calibration calibration_of(const std::vector<StandardPull>& pulls, std::size_t series, double volts,
                           const std::string& name) {
  std::vector<Mark> marks;
  for (const auto& [pull, sight, stretches, known] : pulls)
    for (std::size_t i = 0; i < stretches.size(); ++i) {
      const std::optional<Depth>& depth = known[i].depth;
      if (!depth) continue;
      if (pull.series[series].empty()) throw InputError("{}: the standard has no such readings", name);
      Measurement measured = measure(pull, sight, with_margins(stretches[i], stretches, pull), series, 1);
      if (measured.noise_deg > noisiest_mark_deg)
        throw InputError("{}: noise leaves the phase of the standard's {:.0f} % flaw uncertain by {:.0f}°",
                         name, depth->percent, measured.noise_deg);
      marks.push_back({*depth, std::move(measured.figure), measured.smoothing_mm, measured.chord.vector()});
    }
  return {std::move(marks), volts, name};
}

}  // namespace

Standard read_standard(const Survey& survey, const std::vector<std::size_t>& watched,
                       const SurveyOptions& options, const Progress& progress) {
  const Signals signals = aligned_with(options.standard.value_or(Signals()), survey.header);
  std::vector<StandardPull> pulls(signals.cases.size());
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    auto& [pull, sight, stretches, known] = pulls[i];
    pull = pull_of(signals, i, progress);
    std::vector<std::size_t> own;
    for (const std::size_t series : watched)
      if (!pull.series[series].empty()) own.push_back(series);
    if (own.empty())
      throw InputError("{}: the standard lacks {}", signals.source, survey.series_name(watched[0]));
    sight = sight_of(pull, std::move(own), options.longest_mm);
    stretches = find_stretches(pull, sight);
    known.resize(stretches.size());
  }
  if (options.standard_flaws.empty())
    name_from_cases(pulls, signals);
  else
    name_in_order(pulls, options.standard_flaws, signals.source);

  Standard standard;
  for (const auto& [pull, sight, stretches, known] : pulls)
    for (std::size_t i = 0; i < stretches.size(); ++i) {
      if (known[i].is_support) standard.supports.push_back(pattern_of(pull, sight, stretches[i], stretches));
      if (known[i].depth)
        standard.longest_flaw_mm =
            std::max(standard.longest_flaw_mm, length_mm_of(pull, sight, stretches[i]));
    }
  for (Pattern& support : standard.supports)
    if (options.is_reversed) {
      for (std::vector<Complex>& values : support.series) std::ranges::reverse(values);
      support.centre = support.series[support.clearest].size() - 1.0 - support.centre;
    }
  for (const std::size_t series : watched) {
    if (survey.channel(series).parts != ChannelInfo::Parts::both)
      throw InputError("{}: only one part of {} was read, so it has no phase to size by",
                       survey.header.source, survey.channel(series).name);
    try {
      standard.calibrations.emplace(
          series, calibration_of(pulls, series, options.volts,
                                 fmt::format("{}: {}", signals.source, survey.series_name(series))));
    } catch (const InputError& fault) {
      standard.notes.emplace_back(fault.what());
    }
  }
  if (standard.calibrations.empty()) throw InputError("{}", standard.notes.back());
  return standard;
}

}  // namespace foucault::indications
