#include "foucault/hardware/acquire.h"

#include <fmt/format.h>

#include <algorithm>

#include "foucault/hardware/originals.h"
#include "foucault/hardware/scan_journal.h"
#include "foucault/hardware/scan_path.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/tables/text.h"
#include "foucault/signals/write.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"
#include "foucault/support/hash.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

std::string measured_channel(const Scenario& scenario, const std::optional<std::string>& coil) {
  std::vector<std::string> driven;
  for (const Coil& one : scenario.setup().probe.coils)
    if (one.current != 0) driven.push_back(one.name);
  if (coil && std::ranges::count(driven, *coil) == 0)
    throw InputError("{}: there is no driven coil {}{}", scenario.source(), excerpt(*coil),
                     suggestion(*coil, driven));
  if (!coil && driven.size() != 1)
    throw InputError("{}: it drives {} coils; name the one on the analyzer with --coil", scenario.source(),
                     driven.size());
  return coil.value_or(driven.front()) + ".Z";
}

std::string describe(const AnalyzerSettings& settings) {
  constexpr std::array speeds{"fast", "medium", "slow"};
  return fmt::format("{} {} and {} speed", settings.level, settings.is_current ? 'A' : 'V',
                     speeds.at(static_cast<int>(settings.speed)));
}

std::string describe(const FixtureCorrections& corrections) {
  const auto state = [](std::optional<bool> is_on) { return !is_on ? "unknown" : *is_on ? "on" : "off"; };
  return fmt::format("open correction {} and short correction {}", state(corrections.open),
                     state(corrections.shorted));
}

/// All that must stay the same for a scan to be resumed.
std::string scan_identity(const Scenario& scenario, const std::string& channel,
                          const AcquireOptions& options) {
  const Setup& setup = scenario.setup();
  const std::string grid =
      fmt::format("{};{};{};{}", fmt::join(setup.drive.frequencies_hz, " "), fmt::join(setup.scan.x_mm, " "),
                  fmt::join(setup.scan.z_mm, " "), options.case_name);
  return fmt::format("{} of {} at {}; repeats={}; grid=h{:016x}", excerpt(channel),
                     excerpt(options.case_name), describe(options.analyzer), options.repeats,
                     stable_hash(grid));
}

class Acquisition {
 public:
  Acquisition(const Scenario& scenario, Analyzer& analyzer, Stage* stage, const std::filesystem::path& output,
              const AcquireOptions& options)
      : scenario_(scenario),
        analyzer_(analyzer),
        stage_(stage),
        output_(output),
        options_(options),
        channel_(measured_channel(scenario, options.coil)),
        asked_path_(scan_path(scenario.setup().scan)),
        path_(asked_path_),
        journal_(journal_of(output), scan_identity(scenario, channel_, options)) {}

  AcquireSummary run() {
    const std::size_t resumed = journal_.size();
    set_up_analyzer();
    set_up_stage();
    journal_.note_corrections(corrections_);
    if (resumed > 0)
      options_.progress.warn(
          fmt::format("resuming: {} of {} readings are in {}", resumed, total(), journal_.file().string()));
    try {
      for (std::size_t repeat = 1; repeat <= options_.repeats; ++repeat)
        for (std::size_t p = 0; p < path_.size(); ++p) read_position(case_name(repeat), p);
      if (is_motorised()) move_to({0, 0});
    } catch (const std::exception& fault) {
      break_off(fault, stop_stage());
    }
    if (journal_.size() == 0) throw Error("the analyzer gave no valid reading; check the probe's leads");
    try {
      write_signals(output_, finished_signals());
    } catch (const std::exception& fault) {
      break_off(fault, "");
    }
    if (missing_ == 0) journal_.discard();
    return {journal_.size(), resumed, missing_};
  }

 private:
  [[nodiscard]] bool is_motorised() const { return stage_ != nullptr && stage_->has_coordinates(); }
  [[nodiscard]] std::size_t total() const { return options_.repeats * path_.size() * frequencies_hz_.size(); }
  [[nodiscard]] std::string case_name(std::size_t repeat) const {
    return options_.repeats == 1 ? options_.case_name : fmt::format("{}-{}", options_.case_name, repeat);
  }

  [[noreturn]] void break_off(const std::exception& fault, std::string_view stage_outcome) const {
    throw Error("{}. {}{} of {} readings are in {}; run the same command to carry on", fault.what(),
                stage_outcome, journal_.size(), total(), journal_.file().string());
  }

  /// Tries every frequency before anything moves.
  void set_up_analyzer() {
    identity_ = analyzer_.set_up(options_.analyzer);
    corrections_ = analyzer_.corrections();
    if (journal_.size() > 0 && journal_.corrections() != FixtureCorrections() &&
        journal_.corrections() != corrections_)
      throw InputError(
          "{}: its readings were made with the analyzer's {}, and now it has its {}; set them as before",
          journal_.file().string(), describe(journal_.corrections()), describe(corrections_));
    bool has_warned = false;
    for (const double wanted : scenario_.setup().drive.frequencies_hz) {
      const double taken = analyzer_.set_frequency(wanted);
      present_hz_ = same_frequency(taken, wanted) ? wanted : taken;
      if (present_hz_ != wanted && !std::exchange(has_warned, true))
        options_.progress.warn(fmt::format(
            "the analyzer rounds {} Hz to {} Hz; readings are stored at the frequencies that it took", wanted,
            taken));
      if (std::ranges::count(frequencies_hz_, present_hz_) == 0) frequencies_hz_.push_back(present_hz_);
    }
  }

  void set_up_stage() {
    if (!is_motorised()) {
      if (!journal_.origin()) journal_.note_origin({0, 0}, {0, 0});
      return;
    }
    state_ = stage_->connect();
    const StagePoint origin = scan_origin(journal_, state_, options_.origin);
    path_ = on_whole_steps(asked_path_, state_, options_.progress);
    const FreeWay way = checked_free_way(path_, origin, state_, journal_, options_);
    // Refuses a pitch that cannot be made, before anything moves.
    for (std::size_t p = 0; p <= path_.size(); ++p)
      moves_between(p == 0 ? StagePoint{0, 0} : path_[p - 1], p == path_.size() ? StagePoint{0, 0} : path_[p],
                    state_, way);
    journal_.note_origin(origin, state_.position);
    journal_.note_free_way(way);
  }

  void move_to(StagePoint scan_point) {
    if (stage_ == nullptr) return;
    if (!is_motorised()) return stage_->move_to(scan_point);
    const StagePoint origin = *journal_.origin();
    StagePoint& at = state_.position;
    for (const StagePoint point :
         moves_between({at[0] - origin[0], at[1] - origin[1]}, scan_point, state_, *journal_.free_way())) {
      const StagePoint target{state_.axes[0].nearest_step(origin[0] + point[0]),
                              state_.axes[1].nearest_step(origin[1] + point[1])};
      journal_.note_leg({{at, target}});
      stage_->move_to(target);
      at = target;
    }
    for (double left = options_.settling_s; left > 0; left -= 0.05) {
      wait_for_input({}, std::min(left, 0.05));
      check_stop(options_.stop);
    }
  }

  void read_position(const std::string& name, std::size_t position) {
    const StagePoint point = path_[position];
    std::vector<double> unread = frequencies_hz_;
    std::erase_if(unread, [&](double frequency_hz) {
      // A journal of version 1 has the points as they were asked.
      return journal_.has(name, frequency_hz, point) ||
             journal_.has(name, frequency_hz, asked_path_[position]);
    });
    if (!unread.empty()) move_to(point);
    if (!unread.empty() && unread.back() == present_hz_ && path_.size() > 1)
      std::ranges::reverse(unread);  // saves a change
    for (const double frequency_hz : unread) {
      if (frequency_hz != present_hz_) analyzer_.set_frequency(present_hz_ = frequency_hz);
      const Analyzer::Reading reading = valid_reading(point);
      if (stage_ != nullptr) stage_->confirm();  // an alarm during the reading spoils it
      if (reading.doubt.empty()) journal_.add(name, frequency_hz, point, channel_, reading.impedance);
      options_.progress.advance("acquire", journal_.size() + missing_, total());
    }
  }

  Analyzer::Reading valid_reading(StagePoint point) {
    constexpr int attempts = 3;
    constexpr int most_missing_in_a_row = 5;
    Analyzer::Reading reading;
    for (int attempt = 1; attempt <= attempts; ++attempt) {
      reading = analyzer_.measure();
      if (reading.doubt.empty()) break;
      options_.progress.warn(fmt::format("{} at x = {} mm and {} Hz; {}", reading.doubt, point[0],
                                         present_hz_,
                                         attempt < attempts ? "reading again" : "the point is left out"));
    }
    missing_in_a_row_ = reading.doubt.empty() ? 0 : missing_in_a_row_ + 1;
    missing_ += reading.doubt.empty() ? 0 : 1;
    if (missing_in_a_row_ == most_missing_in_a_row)
      throw Error("{} points in a row have no valid reading; check the probe's leads", most_missing_in_a_row);
    return reading;
  }

  /// Returns what the user is to know of it.
  std::string stop_stage() {
    if (!is_motorised()) return "";
    std::optional<StagePoint> rest;
    std::string outcome;
    try {
      const Stage::Halt halt = stage_->stop();
      rest = halt.position;
      outcome =
          fmt::format("The stage is stopped{}. {}{}", rest ? "" : ", but its position is no longer sure",
                      halt.side_effect, halt.side_effect.empty() ? "" : " ");
    } catch (const Error&) {
      outcome = "The stage did not confirm that it stopped; check it. ";
    }
    try {
      journal_.note_leg(rest ? std::optional(ScanJournal::Leg{*rest, *rest}) : std::nullopt);
    } catch (const Error&) {
      // The first fault is the one to report, and the journal's last move still holds.
    }
    return outcome;
  }

  [[nodiscard]] Signals finished_signals() const {
    Signals signals = journal_.readings();
    if (scenario_.setup().scan.z_mm.empty()) signals.z_mm.clear();
    for (CaseInfo& info : signals.cases) {
      info.label = options_.label;
      info.analyzer_open = corrections_.open;
      info.analyzer_short = corrections_.shorted;
      if (options_.repeats > 1) info.group = options_.case_name;
      if (options_.repeats > 1) info.group_kind = GroupKind::repeats;
      // The virtual bench says so in its identity.
      info.origin = contains(identity_, "VIRTUAL") ? Origin::virtual_bench : Origin::measured;
    }
    for (ChannelInfo& channel : signals.channels) channel.extent = ChannelInfo::Extent::whole;
    signals.probe = scenario_.probe_numbers();
    signals.history = {
        fmt::format("acquired with {} at {}", excerpt(identity_), describe(options_.analyzer))};
    if (missing_ > 0)
      signals.history.push_back(fmt::format("left out {} points that had no valid reading", missing_));
    return signals;
  }

  const Scenario& scenario_;
  Analyzer& analyzer_;
  Stage* stage_;
  const std::filesystem::path& output_;
  const AcquireOptions& options_;
  std::string channel_;
  std::vector<StagePoint> asked_path_;
  std::vector<StagePoint> path_;  ///< As the stage can make it.
  ScanJournal journal_;
  std::string identity_;
  std::vector<double> frequencies_hz_;
  double present_hz_ = 0;
  FixtureCorrections corrections_;
  Stage::State state_;
  std::size_t missing_ = 0;
  int missing_in_a_row_ = 0;
};

}  // namespace

std::filesystem::path journal_of(const std::filesystem::path& output) {
  return output.string() + ".journal.csv";
}

AcquireSummary acquire(const Scenario& scenario, Analyzer& analyzer, Stage* stage,
                       const std::filesystem::path& output, const AcquireOptions& options) {
  output_format(output);
  if (stage == nullptr && scenario.setup().scan.x_mm.size() > 1)
    throw InputError("{}: its scan needs a stage; give --stage grbl:DEVICE, marlin:DEVICE or manual",
                     scenario.source());
  if (options.repeats == 0 || options.case_name.empty())
    throw InputError("a scan needs a name and at least one repeat");
  protect_original(output, Product::scan, options.force);
  check_writable(output);
  return Acquisition(scenario, analyzer, stage, output, options).run();
}

}  // namespace foucault
