#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "foucault/signals/known.h"
#include "foucault/signals/signals.h"

namespace foucault {

/// Gathers readings, in any order, into signals on the union of their grids, sorted by frequency and
/// position.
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
    std::size_t line = 0;  ///< For messages.
  };

  /// What a second, different reading of one point of a case means.
  enum class Repeats { refuse, keep_as_cases };

  /// Makes the case if it is new.
  std::size_t case_named(std::string_view name);
  [[nodiscard]] std::size_t case_count() const { return cases_.size(); }
  CaseInfo& info(std::size_t case_index) { return cases_[case_index]; }
  void add(const Reading& reading);
  /// Adds all that was read in `signals`, whose cases must have new names.
  void add(const Signals& signals);

  /// Repeats become the cases NAME-1, NAME-2... of the group NAME. Without a z other than 0 it is a line.
  Signals finish(const std::string& source, Repeats repeats = Repeats::refuse);

 private:
  using Coordinate = std::pair<double, double>;

  /// Numbers the distinct coordinates as they come.
  class Axis {
   public:
    std::uint32_t index_of(Coordinate coordinate);
    /// Sorts the coordinates, and returns the new index of each old one.
    std::vector<std::uint32_t> sort();
    std::vector<Coordinate> coordinates;

   private:
    struct Hash {
      std::size_t operator()(const Coordinate& coordinate) const;
    };
    std::unordered_map<Coordinate, std::uint32_t, Hash> indices_;
    std::uint32_t last_ = 0;
  };

  struct Entry {
    std::uint32_t case_index, frequency, position, channel, line;
    Complex base, delta;
  };

  std::uint32_t channel_named(std::string_view name);
  void check_size(const Signals& signals, std::size_t case_count) const;
  void split_repeats(const Signals& grid);

  std::vector<CaseInfo> cases_;
  std::unordered_map<std::string, std::size_t> case_indices_;
  Axis frequencies_;
  Axis positions_;
  std::vector<std::string> channels_;
  std::deque<Entry> entries_;
};

}  // namespace foucault
