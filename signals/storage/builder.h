#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "foucault/signals/known.h"
#include "foucault/signals/signals.h"

namespace foucault {

/// Gathers readings, in any order, into signals on the union of their grids, sorted by frequency or time, and
/// position. Where cases go through the same points in the same order, it holds little but their values.
class SignalBuilder {
 public:
  struct Reading {
    std::size_t case_index = 0;
    double frequency_hz = 0;
    double x_mm = 0;
    double z_mm = 0;
    std::string_view channel;
    Complex base;
    Complex delta;
    std::size_t line = 0;          ///< For messages; 0 if there is none.
    std::optional<double> time_s;  ///< In place of the frequency, in all readings or in none.
  };

  /// What a second, different reading of one point of a case means. Where repeats are kept, the readings of
  /// one pass at one place are averaged; see `repeats_along_line`.
  enum class Repeats { refuse, keep_as_cases };

  /// Makes the case if it is new.
  std::size_t case_named(std::string_view name);
  [[nodiscard]] std::size_t case_count() const { return cases_.size(); }
  [[nodiscard]] bool is_empty() const { return runs_.empty(); }
  CaseInfo& info(std::size_t case_index) { return cases_[case_index]; }
  /// Makes the channel if it is new, as `channel_called` does.
  ChannelInfo& channel(std::string_view name) { return channels_[channel_named(name)]; }
  void add(const Reading& reading);
  /// Adds all that was read in `signals`. A case of a known name joins that one.
  void add(const Signals& signals);

  /// Repeats become the cases NAME-1, NAME-2... of the group NAME. Without a z other than 0 it is a line.
  Signals finish(const std::string& source, Repeats repeats = Repeats::refuse);
  /// How many readings `finish` averaged with an earlier one.
  [[nodiscard]] std::size_t averaged_count() const { return averaged_count_; }

 private:
  struct Point {
    double sample, z_mm, x_mm;
    std::uint32_t channel;
    std::uint32_t offset = 0;  ///< Among one case's values, once the grid is known.
    bool operator==(const Point&) const = default;
  };

  /// Readings of one case that came one after another, at consecutive `points_` and on consecutive lines.
  struct Run {
    std::uint32_t case_index, point, line;
    std::uint32_t count = 1;
  };

  static void append(std::vector<Run>& runs, Run reading);
  /// Calls `visit` with a run of one for each reading, in the order in which they came.
  template <class Visit>
  void for_each_reading(Visit visit) const;
  std::uint32_t channel_named(std::string_view name);
  std::uint32_t point_index(const Point& point);
  void add_channels(const Signals& signals);
  Signals settle_grid(const std::string& source);
  void check_size(const Signals& grid, std::size_t case_count) const;
  [[nodiscard]] std::size_t index_of(const Run& reading, std::size_t values_per_case) const;
  [[nodiscard]] bool has_recurring_point(const Signals& grid) const;
  [[nodiscard]] std::vector<std::uint32_t> repeat_of_each_reading(const Signals& grid) const;
  void split_repeats(const Signals& grid);
  void average_recurring_points(const Signals& grid);
  [[nodiscard]] std::vector<Complex> in_grid_order(std::vector<Complex> values, const Signals& grid) const;

  std::vector<CaseInfo> cases_;
  std::unordered_map<std::string, std::size_t> case_indices_;
  std::vector<ChannelInfo> channels_;
  bool is_over_time_ = false;
  std::vector<Point> points_;  ///< May hold a point more than once.
  std::vector<Run> runs_;
  std::vector<Complex> base_;
  std::vector<Complex> delta_;
  std::size_t averaged_count_ = 0;
};

}  // namespace foucault
