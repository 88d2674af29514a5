#include "foucault/fem/nonlinear/scan/scan.h"

#include <numeric>
#include <set>

namespace foucault::nonlinear {
namespace {

/// Each keeps about 2 MB.
constexpr std::size_t most_stations_kept = 128;
/// The share of the tolerance that taking a signal for small may cost.
constexpr double small_signal_share = 0.25;

/// Those nearest to a defect first: the sooner the peaks are known, the less the others need.
std::vector<std::size_t> by_nearness(const Layout& layout, std::span<const double> positions) {
  const auto middle = [&](int body) {
    return section::centre_of(bounding_box(layout.problem.bodies[body])).real();
  };
  std::vector<double> distances(positions.size(), infinity);
  for (const Layout::Reader& reader : layout.readers) {
    if (layout.ports[reader.port].bias != 0) continue;
    for (int defect = layout.problem.features; defect < std::ssize(layout.problem.bodies); ++defect)
      for (std::size_t i = 0; i < positions.size(); ++i)
        distances[i] = std::min(distances[i], std::abs(positions[i] + middle(reader.body) - middle(defect)));
  }
  std::vector<std::size_t> sequence(positions.size());
  std::iota(sequence.begin(), sequence.end(), 0);
  std::ranges::stable_sort(sequence, {}, [&](std::size_t i) { return distances[i]; });
  return sequence;
}

class ScanSolver {
 public:
  ScanSolver(const Task& task, std::span<const Layout> layouts, Workspaces& workspaces)
      : task_(task), layouts_(layouts), workspaces_(workspaces), done_(task, layouts.front()) {}

  /// None if the signal is not small after all.
  std::optional<ScanResult> solve(std::span<const double> positions) {
    ScanResult result{{layouts_.size(), std::vector<ComplexRows>(positions.size())}};
    result.is_small_signal = task_.is_small_signal;
    const std::vector<std::size_t> sequence = by_nearness(layouts_.front(), positions);
    for (std::size_t first = 0; first < sequence.size(); first += most_stations_kept) {
      const auto batch =
          std::span(sequence).subspan(first, std::min(most_stations_kept, sequence.size() - first));
      std::vector<Station> stations;
      Yardstick scan = done_;
      for (const std::size_t i : batch)
        scan = scan.including(
            stations.emplace_back(task_, layouts_.front(), positions[i], scan, workspaces_).readings());
      if (task_.is_small_signal && !is_small(stations, scan)) return std::nullopt;
      refine(stations);
      for (std::size_t i = 0; i < batch.size(); ++i) record(stations[i], batch[i], result);
    }
    return result;
  }

 private:
  /// Compares the lowest rung with that of the full problem, wherever a reading has its peak.
  bool is_small(const std::vector<Station>& stations, const Yardstick& scan) {
    std::set<const Station*> peaks;
    for (const Station& station : stations)
      if (scan.measure(station.readings().signal.cwiseAbs()) == 1) peaks.insert(&station);
    if (peaks.empty()) peaks.insert(&stations.front());
    Task full = task_;
    full.is_small_signal = false;
    return std::ranges::all_of(peaks, [&](const Station* station) {
      const Station check(full, layouts_.front(), station->x(), scan, workspaces_);
      return scan.measure((check.readings().signal - station->readings().signal).cwiseAbs()) <=
             small_signal_share * task_.accuracy.tolerance;
    });
  }

  void refine(std::vector<Station>& stations) {
    while (true) {
      Yardstick scan = done_;
      for (const Station& station : stations) scan = scan.including(station.readings());
      bool is_done = true;
      for (Station& station : stations) {
        if (station.error(scan) <= task_.accuracy.tolerance) continue;
        station.climb(scan);
        is_done = false;
      }
      if (!is_done) continue;
      done_ = scan;
      return;
    }
  }

  void record(Station& station, std::size_t position, ScanResult& result) {
    if (layouts_.size() > 1) station.polish(done_);
    result.signals[0][position] = station.readings().signal;
    for (std::size_t i = 1; i < layouts_.size(); ++i)
      result.signals[i][position] = station.nearby(layouts_[i], done_).signal;
    result.error = std::max(result.error, station.error(done_));
    result.unknowns = std::max<std::size_t>(result.unknowns, station.rung().fields.front().size());
  }

  const Task& task_;
  std::span<const Layout> layouts_;
  Workspaces& workspaces_;
  Yardstick done_;
};

}  // namespace

ScanResult solve_scan(Task task, std::span<const Layout> layouts, std::span<const double> positions,
                      Workspaces& workspaces) {
  for (;; task.is_small_signal = false)
    if (std::optional<ScanResult> result = ScanSolver(task, layouts, workspaces).solve(positions))
      return std::move(*result);
}

}  // namespace foucault::nonlinear
