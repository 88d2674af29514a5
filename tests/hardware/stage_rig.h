#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "foucault/hardware/acquire.h"
#include "foucault/hardware/read.h"
#include "foucault/hardware/simulators/device.h"
#include "harness.h"

namespace foucault::testing {

enum class Firmware { grbl, marlin };

/// A simulated stage under its driver, on a clock that runs only while the driver waits. The analyzer reads
/// where the carriage really is, as x + jz from where the scan began.
class StageRig {
 public:
  StageRig(Firmware firmware, const Carriage::Mechanics& mechanics, Carriage::Point start,
           VirtualController controller = {})
      : carriage(mechanics, start),
        firmware_(firmware),
        device_((firmware == Firmware::grbl ? make_virtual_grbl : make_virtual_marlin)(carriage, controller,
                                                                                       {})) {
    options.settling_s = 0;
    begin();
  }

  /// Speaks to the controller as an operator's terminal would, waits until all is still, and returns the
  /// replies.
  std::string tell(std::string_view text) {
    std::string replies = device_->advance(now, text);
    while (carriage.is_moving(now)) replies += device_->advance(now += 1, "");
    return replies + device_->advance(now += 1, "");
  }

  /// Makes the carriage's place the scan's zero, and forgets how it came there.
  void begin() {
    zero = carriage.target();
    carriage.start_record();
  }

  [[nodiscard]] bool has_moved() const { return carriage.record().lowest != carriage.record().highest; }
  [[nodiscard]] std::filesystem::path output() const { return folder_ / "scan.csv"; }

  Signals scan(const std::vector<double>& x_mm, const std::vector<double>& z_mm = {0}) {
    const Scenario scenario = parse_scenario(fmt::format(R"(
        geometry = "plate"
        frequencies_hz = [1000.0]
        layer = [{{ thickness_mm = 5, conductivity_s_per_m = 3e7 }}]
        scan = {{ x_mm = [{}], z_mm = [{}] }}
        [probe]
        lift_off_mm = 1
        coil = [{{ name = "coil", inner_radius_mm = 2, outer_radius_mm = 4, height_mm = 2, turns = 9, current_a = 1 }}]
        )",
                                                         fmt::join(x_mm, ", "), fmt::join(z_mm, ", ")),
                                             "scan.toml");
    stop_ = false;
    PlaceReader analyzer(*this);
    const auto stage = (firmware_ == Firmware::grbl ? make_grbl_stage : make_marlin_stage)(
        Dialogue(std::make_unique<Wire>(*this), 10, &stop_), speed_mm_per_s);
    acquire(scenario, analyzer, stage.get(), output(), options);
    return read_signals(output());
  }

  Carriage carriage;
  Carriage::Point zero{};
  AcquireOptions options;
  double speed_mm_per_s = 5;
  double now = 0;
  /// Ctrl-C comes once the carriage is this far from the zero along x, and moving.
  double interrupt_beyond_mm = infinity;

 private:
  class Wire : public Link {
   public:
    explicit Wire(StageRig& rig) : Link("stage"), rig_(rig) {}
    void send(std::string_view bytes) override { replies_ += rig_.device_->advance(rig_.now, bytes); }
    std::string receive(double wait) override {
      rig_.now += replies_.empty() ? std::max(wait, 1e-3) : 1e-3;
      if (rig_.carriage.is_moving(rig_.now) &&
          std::abs(rig_.carriage.position(rig_.now)[0] - rig_.zero[0]) > rig_.interrupt_beyond_mm)
        rig_.stop_ = true;
      send("");
      return std::exchange(replies_, {});
    }
    [[nodiscard]] double now() const override { return rig_.now; }

   private:
    StageRig& rig_;
    std::string replies_;
  };

  class PlaceReader : public Analyzer {
   public:
    explicit PlaceReader(const StageRig& rig) : rig_(rig) {}
    std::string set_up(const AnalyzerSettings& /*settings*/) override { return "VIRTUAL"; }
    double set_frequency(double frequency_hz) override { return frequency_hz; }
    Reading measure() override {
      const auto [x, z] = rig_.carriage.position(rig_.now);
      return {{x - rig_.zero[0], z - rig_.zero[1]}};
    }

   private:
    const StageRig& rig_;
  };

  Firmware firmware_;
  std::unique_ptr<VirtualDevice> device_;
  ScratchFolder folder_;
  StopRequest stop_{false};
};

}  // namespace foucault::testing
