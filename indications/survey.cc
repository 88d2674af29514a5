#include "foucault/indications/survey.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "foucault/indications/search/likeness.h"
#include "foucault/indications/search/standard.h"
#include "foucault/report/signal_plots.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/chosen_readings.h"
#include "foucault/support/parallel.h"

namespace foucault::indications {
namespace {

/// In the middle of the 50° to 120° that ASME Section V asks between the hole and the 20 % flaw.
constexpr double best_spread_deg = 85;
/// Motion with this many times the power that white noise would give it is mostly wobble.
constexpr double wobbly_noise = 1.5;
constexpr double noisiest_sized_deg = 12;
constexpr double deviations_for_90_percent = 1.645;

/// Whether the signals are those of two coils with like impedances, or of two pick-ups.
bool is_coil_pair(const Signals& signals) {
  if (signals.channels.size() != 2) return false;
  const ChannelInfo &one = signals.channels[0], &other = signals.channels[1];
  if (one.is_derived() || other.is_derived() || one.is_field() || one.base_unit().empty() ||
      one.quantity != other.quantity || one.parts != other.parts)
    return false;
  for (std::size_t i = 0; i < signals.base.size(); i += 2)
    if (is_known(signals.base[i]) && is_known(signals.base[i + 1]))
      return std::abs(signals.base[i] - signals.base[i + 1]) <= 0.1 * std::abs(signals.base[i]);
  return true;
}

/// The series to search, after any difference that they need has been added.
std::vector<std::size_t> series_to_watch(Signals& signals, const SurveyOptions& options) {
  std::vector<std::size_t> channels;
  if (options.channel) {
    channels = {choose_channel(signals, *options.channel)};
  } else {
    if (is_coil_pair(signals))
      add_difference(signals, std::string(signals.channels[0].name), std::string(signals.channels[1].name));
    const auto is_difference = [](const ChannelInfo& channel) { return !channel.minus.empty(); };
    for (std::size_t i = 0; i < signals.channels.size(); ++i)
      if (is_difference(signals.channels[i]) || std::ranges::none_of(signals.channels, is_difference))
        channels.push_back(i);
  }
  std::vector<std::size_t> watched;
  for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f)
    if (!options.frequency_hz || same_frequency(*options.frequency_hz, signals.frequencies_hz[f]))
      for (const std::size_t channel : channels) watched.push_back(f * signals.channels.size() + channel);
  if (watched.empty())
    select_readings(signals, {options.frequency_hz.value_or(0)}, signals.channels, "--frequency");  // refuses
  return watched;
}

/// Those of one frequency, so that all phases of a list can be compared.
std::vector<std::size_t> series_to_report(const Survey& survey, std::vector<std::size_t> watched) {
  const bool is_calibrated = !survey.calibrations.empty();
  std::erase_if(watched,
                [&](std::size_t series) { return is_calibrated && !survey.calibrations.contains(series); });
  const std::size_t best = std::ranges::min(watched, {}, [&](std::size_t series) {
    return is_calibrated ? std::abs(survey.calibrations.at(series).spread_deg() - best_spread_deg)
                         : -survey.frequency_hz(series);
  });
  std::erase_if(watched,
                [&](std::size_t series) { return survey.frequency_hz(series) != survey.frequency_hz(best); });
  return watched;
}

Pull less(Pull pull, const Pull& other) {
  for (std::size_t i = 0; i < pull.series.size(); ++i)
    std::ranges::transform(pull.series[i], other.series[i], pull.series[i].begin(), std::minus());
  return pull;
}

/// Reads the indications of one pull.
class Analyst {
 public:
  Analyst(const Survey& survey, const Standard& standard, const SurveyOptions& options, const Sight& sight)
      : survey_(survey), standard_(standard), options_(options), sight_(sight) {}

  [[nodiscard]] Indication read(const Pull& pull, const Stretch& stretch, const Stretch& window,
                                bool is_support = false) const {
    Indication found{.x_mm = stretch.x_mm,
                     .length_mm = length_mm_of(pull, sight_, stretch),
                     .reading = {.signal_to_noise = -1}};
    if (pull.is_raster) found.z_mm = stretch.z_mm;
    const bool has_reported =
        std::ranges::find_first_of(sight_.watched, survey_.reported_series) != sight_.watched.end();
    Measurement clearest;
    for (const std::size_t series : sight_.watched) {
      const Calibration* calibration = calibration_of(series);
      // A standard shows what smoothing does to a flaw, so that more of it can be undone. It cannot for a
      // support, which is strong enough to need little.
      const bool is_like_standard = calibration != nullptr && !is_support;
      Measurement measured = measure(pull, sight_, window, series,
                                     is_support         ? 0.3
                                     : is_like_standard ? 2
                                                        : 1);
      if (options_.is_reversed) measured.reverse();
      const Complex vector = is_like_standard         ? calibrated(measured, *calibration, series)
                             : calibration != nullptr ? calibration->on_screen(measured.chord.vector())
                                                      : measured.chord.vector();
      found.all_readings.push_back({series, std::abs(vector), phase_deg_of(vector), measured.ratio});
      if ((has_reported && std::ranges::count(survey_.reported_series, series) == 0) ||
          measured.ratio <= found.reading.signal_to_noise)
        continue;
      found.reading = found.all_readings.back();
      clearest = std::move(measured);
    }
    add_figure(found, clearest);
    if (const Calibration* calibration = calibration_of(found.reading.series))
      judge(found, *calibration, clearest.noise_deg);
    const Pull::Line& line = pull.lines[stretch.line];
    if (std::min(stretch.x_mm - pull.x_mm[line.first], pull.x_mm[line.last - 1] - stretch.x_mm) <
        4 * sight_.scale * pull.step_mm)
      found.doubts.emplace_back("the scan's end cuts it off");
    return found;
  }

  [[nodiscard]] std::vector<Indication> read_all(const Pull& pull, Pull& cleaned) const {
    std::vector<Stretch> stretches = find_stretches(pull, sight_);
    SupportClues clues{standard_.supports};
    if (!survey_.calibrations.empty()) {
      clues.longest_flaw_mm = standard_.longest_flaw_mm;
      clues.is_no_flaw = [&](const Stretch& stretch) {
        return read(pull, stretch, with_margins(stretch, stretches, pull)).kind == Kind::other;
      };
    }
    const std::vector<Support> supports = remove_supports(cleaned, sight_, stretches, clues);
    if (!supports.empty()) stretches = find_stretches(cleaned, sight_);
    std::erase_if(stretches, [&](const Stretch& stretch) {
      const Support* support = support_at(supports, stretch);
      return support != nullptr && is_leftover(cleaned, sight_, stretch, *support);
    });

    std::vector<Indication> found;
    for (const Stretch& stretch : stretches) {
      Indication own = read(cleaned, stretch, with_margins(stretch, stretches, cleaned));
      if (support_at(supports, stretch) != nullptr)
        own.doubts.emplace_back("it was read at a support, whose signal was taken out");
      if (own.reading.peak_to_peak >= options_.threshold) found.push_back(std::move(own));
    }
    // Without the flaws at them, which are listed apart.
    const Pull supports_alone = supports.empty() ? Pull() : less(pull, cleaned);
    for (const Support& support : supports) {
      Indication& own = found.emplace_back(read(supports_alone, support.window, support.window, true));
      own.kind = Kind::support;
      own.length_mm = support.length_mm;
      own.depth.reset();
      own.doubts.clear();
    }
    std::ranges::stable_sort(found, {}, &Indication::x_mm);
    return found;
  }

 private:
  [[nodiscard]] const Calibration* calibration_of(std::size_t series) const {
    return survey_.calibrations.contains(series) ? &survey_.calibrations.at(series) : nullptr;
  }

  /// Under wobble, by the likest flaw of the standard if that is the surer way. The measurement takes its
  /// noise.
  [[nodiscard]] Complex calibrated(Measurement& measured, const Calibration& calibration,
                                   std::size_t series) const {
    const NoiseEllipse& noise = sight_.noise[series];
    if (noise.xx + noise.yy > wobbly_noise * 2 * sight_.white[series])
      if (const auto fitted = chord_by_likeness(measured.figure, calibration.marks(), sight_.scale);
          fitted && fitted->noise_deg < measured.noise_deg) {
        measured.noise_deg = fitted->noise_deg;
        return calibration.on_screen(fitted->vector);
      }
    return calibration.on_screen(calibration.unsmoothed(measured.chord.vector(), measured.smoothing_mm));
  }

  void add_figure(Indication& found, const Measurement& measured) const {
    const Calibration* calibration = calibration_of(found.reading.series);
    const auto shown = [&, null = (measured.figure.values.front() + measured.figure.values.back()) /
                                  2.0](Complex value) {
      return calibration != nullptr ? calibration->on_screen(value - null) : value - null;
    };
    found.figure = measured.figure.smoothed(measured.smoothing_mm);
    std::ranges::transform(found.figure, found.figure.begin(), shown);
    found.chord = {shown(measured.chord.from), shown(measured.chord.to)};
  }

  void judge(Indication& found, const Calibration& calibration, double noise_deg) const {
    if (noise_deg > noisiest_sized_deg) {
      found.doubts.emplace_back("it is too faint to size");
      return;
    }
    const double phase = found.reading.phase_deg, reach = deviations_for_90_percent * noise_deg;
    const std::optional<Depth> depth = found.depth = calibration.depth_at(phase, noise_deg);
    found.kind = depth ? Kind::flaw : Kind::other;
    if (!depth) return;
    for (const double other : {phase - reach, phase + reach})
      found.depth_noise_percent =
          std::max(found.depth_noise_percent,
                   std::abs(calibration.depth_at(other).value_or(Depth()).percent - depth->percent));
    if (!calibration.has_marks_on(depth->side))
      found.doubts.emplace_back("the standard has no flaw on this side");
    if (found.length_mm > 2 * standard_.longest_flaw_mm)
      found.doubts.emplace_back("it is far longer than the standard's flaws");
  }

  const Survey& survey_;
  const Standard& standard_;
  const SurveyOptions& options_;
  const Sight& sight_;
};

/// A differential pull that runs the other way turns every flaw by half a turn.
bool looks_reversed(const Survey& survey) {
  std::ptrdiff_t balance = 0;
  for (const Indication& found : survey.indications) {
    if (found.kind == Kind::flaw) --balance;
    if (found.kind == Kind::other &&
        survey.calibrations.at(found.reading.series).depth_at(found.reading.phase_deg + 180))
      ++balance;
  }
  return balance > 0;
}

}  // namespace

std::string_view name_of(Kind kind) {
  return std::array{"unknown", "flaw", "support", "other"}.at(static_cast<std::size_t>(kind));
}

std::string Survey::series_name(std::size_t series) const {
  return fmt::format("{} at {}", channel(series).name, report::frequency_text(frequency_hz(series)));
}

Survey find_indications(Signals signals, const SurveyOptions& options, const Progress& progress) {
  require_frequencies(signals, "a search for indications");
  if (signals.cases.empty()) throw InputError("{}: there are no cases", signals.source);
  if (!(options.volts > 0) || !(options.longest_mm > 0))
    throw InputError("the hole's voltage and the longest indication must be above 0");
  if (!options.standard && (!options.standard_flaws.empty() || options.is_reversed))
    throw InputError("--standard-flaws and --reversed need --standard");
  Survey survey{.given_channels = signals.channels.size()};
  const std::vector<std::size_t> watched = series_to_watch(signals, options);
  for (std::size_t i = 0; i < signals.cases.size(); ++i)
    survey.pulls.push_back(pull_of(signals, i, progress));
  survey.without_supports = survey.pulls;
  signals.base = signals.delta = std::vector<Complex>();
  survey.header = std::move(signals);

  Standard standard;
  if (options.standard) standard = read_standard(survey, watched, options, progress);
  survey.calibrations = standard.calibrations;
  survey.notes = standard.notes;
  survey.reported_series = series_to_report(survey, watched);

  std::vector<std::vector<Indication>> found(survey.pulls.size());
  parallel_for(found.size(), [&](std::size_t i) {
    std::vector<std::size_t> own = watched;
    std::erase_if(own, [&](std::size_t series) { return survey.pulls[i].series[series].empty(); });
    if (own.empty())
      throw InputError("{}: case '{}' lacks {}", survey.header.source, survey.header.cases[i].name,
                       survey.series_name(watched[0]));
    const Sight sight = sight_of(survey.pulls[i], std::move(own), options.longest_mm);
    found[i] =
        Analyst(survey, standard, options, sight).read_all(survey.pulls[i], survey.without_supports[i]);
    for (Indication& each : found[i]) each.case_index = i;
  });
  for (std::vector<Indication>& of_case : found)
    std::ranges::move(of_case, std::back_inserter(survey.indications));
  if (looks_reversed(survey))
    survey.notes.emplace_back(
        "Most indications lie half a turn from the flaws. If the pull runs the other way than the standard, "
        "give --reversed.");
  for (const std::string& note : survey.notes) progress.warn(note);
  return survey;
}

}  // namespace foucault::indications
