#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "foucault/hardware/drivers/analyzer.h"
#include "foucault/hardware/drivers/stage.h"
#include "foucault/signals/signals.h"

namespace foucault {

/// A scan in progress: a signal table that grows by one synced row a reading, so that any command can read
/// it. Comments between the rows say where the stage was, and let a later run carry on.
class ScanJournal {
 public:
  /// Where the stage was last known to be: at rest, or somewhere on a move.
  struct Leg {
    StagePoint from{};
    StagePoint to{};
  };

  /// Opens or makes the file, for this process alone. One from a scan with another `identity` is refused.
  ScanJournal(std::filesystem::path file, const std::string& identity);
  ScanJournal(const ScanJournal&) = delete;
  ScanJournal& operator=(const ScanJournal&) = delete;
  /// Removes the file if it holds nothing worth keeping.
  ~ScanJournal();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] std::size_t size() const { return points_.size(); }
  [[nodiscard]] bool has(const std::string& case_name, double frequency_hz, StagePoint scan_point) const;
  /// The stage's coordinates of the scan's zero.
  [[nodiscard]] const std::optional<StagePoint>& origin() const { return origin_; }
  /// Nothing if the controller lost its position.
  [[nodiscard]] const std::optional<Leg>& last_leg() const { return last_leg_; }
  /// Version 1 noted the positions that the controller prints, which in Marlin include its offsets.
  [[nodiscard]] bool has_displayed_positions() const { return has_displayed_positions_; }
  [[nodiscard]] const std::optional<FreeWay>& free_way() const { return free_way_; }
  [[nodiscard]] const FixtureCorrections& corrections() const { return corrections_; }

  /// The stage stands at `position`.
  void note_origin(StagePoint origin, StagePoint position);
  void note_free_way(const FreeWay& way);
  void note_corrections(const FixtureCorrections& corrections);
  void note_leg(const std::optional<Leg>& leg);
  void add(const std::string& case_name, double frequency_hz, StagePoint scan_point,
           const std::string& channel, Complex impedance);

  [[nodiscard]] Signals readings() const;
  void discard() { is_discarded_ = true; }

 private:
  void append(std::string_view text);
  void load(const std::string& text, const std::string& identity);
  void load_note(std::string_view line);

  std::filesystem::path file_;
  int descriptor_ = -1;
  bool is_discarded_ = false;
  std::set<std::tuple<std::string, double, StagePoint>> points_;
  std::optional<StagePoint> origin_;
  std::optional<Leg> last_leg_;
  bool has_displayed_positions_ = false;
  std::optional<FreeWay> free_way_;
  FixtureCorrections corrections_;
};

}  // namespace foucault
