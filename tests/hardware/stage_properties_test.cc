// Random stages, in states that an earlier job left, under random scans.
#include "foucault/support/error.h"
#include "foucault/support/random.h"
#include "stage_rig.h"

namespace foucault::testing {
namespace {

struct StageTrial {
  std::unique_ptr<StageRig> rig;
  Firmware firmware = Firmware::grbl;
  std::vector<double> x_mm;
  std::vector<double> z_mm;
  bool must_run = false;  ///< Its travel is known and ample, and its pitch over a step.
};

void leave_modes(StageRig& rig, Firmware firmware, Random& random) {
  const std::string g92 =
      fmt::format("G92 X{:.3f} Y{:.3f}\n", random.uniform(-50, 50), random.uniform(-50, 50));
  // Marlin's jog may be too short to be made.
  const std::string jog =
      fmt::format("G91\nG1 X{:.3f} Y{:.3f} F600\n", random.uniform(-0.1, 0.1), random.uniform(-0.1, 0.1));
  const std::vector<std::string> leftovers =
      firmware == Firmware::grbl
          ? std::vector<std::string>{"G55\n",        g92,       "G91\n",   "G20\n",  "G93\n",
                                     "\x91\x91\x91", "$10=0\n", "$13=1\n", "$20=0\n"}
          : std::vector<std::string>{jog, g92, "G91\n", "M220 S500\n", "M205 T80\n"};
  for (const std::string& leftover : leftovers)
    if (random.below(3) == 0 &&
        (leftover != "$13=1\n" || std::ranges::max(rig.carriage.mechanics().steps_per_mm) < 200))
      rig.tell(leftover);  // a report in inches resolves no finer steps
}

std::vector<double> random_points(Random& random, std::size_t count, double pitch) {
  std::vector<double> points;
  const double first = -pitch * random.uniform(0, static_cast<double>(count));
  for (std::size_t i = 0; i < count; ++i) points.push_back(first + pitch * static_cast<double>(i));
  return points;
}

StageTrial random_trial(Random& random) {
  constexpr std::array steps_per_mm{5.0, 25.0, 160.0 / 3, 78.7402, 80.0, 250.0, 400.0};
  StageTrial trial{.firmware = random.below(2) == 0 ? Firmware::grbl : Firmware::marlin};
  const VirtualController controller{.is_homed = random.below(3) > 0, .is_core_xy = random.below(5) == 0};
  const double x_steps = steps_per_mm.at(random.below(steps_per_mm.size()));
  const double y_steps = controller.is_core_xy ? x_steps : steps_per_mm.at(random.below(steps_per_mm.size()));
  const double travel = std::round(random.log_uniform(20, 300));
  trial.rig = std::make_unique<StageRig>(
      trial.firmware, Carriage::Mechanics{travel, {x_steps, y_steps}, random.log_uniform(10, 1000)},
      Carriage::Point{random.uniform(1, travel - 1), random.uniform(1, travel - 1)}, controller);
  StageRig& rig = *trial.rig;
  if (trial.firmware == Firmware::grbl && !controller.is_homed) rig.tell("$X\n$20=0\n");
  leave_modes(rig, trial.firmware, random);
  rig.begin();
  rig.speed_mm_per_s = random.log_uniform(2, 60);
  const std::array pitches{random.log_uniform(0.5 / x_steps, 30), random.log_uniform(0.5 / y_steps, 30)};
  trial.x_mm = random_points(random, 2 + random.below(4), pitches[0]);
  trial.z_mm = random.below(3) == 0 ? random_points(random, 2, pitches[1]) : std::vector{0.0};

  rig.options.is_homed = controller.is_homed && random.below(4) > 0;
  const bool is_stated = !rig.options.is_homed && random.below(4) > 0;
  trial.must_run = rig.options.is_homed || is_stated;
  for (const int axis : {0, 1}) {
    const Travel room{-rig.zero[axis], travel - rig.zero[axis]};
    if (is_stated) rig.options.travel[axis] = room;
    const std::vector<double>& points = axis == 0 ? trial.x_mm : trial.z_mm;
    const double step = 1 / rig.carriage.mechanics().steps_per_mm[axis];
    trial.must_run &=
        points.front() > room.low + step && points.back() < room.high - step && pitches.at(axis) > step;
  }
  return trial;
}

void check_moves_were_safe(const StageRig& rig) {
  const Carriage::Record& record = rig.carriage.record();
  const Carriage::Mechanics& mechanics = rig.carriage.mechanics();
  CHECK(record.top_speed <= rig.speed_mm_per_s);
  CHECK(std::ranges::min(record.lowest) >= 0);
  CHECK(std::ranges::max(record.highest) <= mechanics.travel_mm);
  CHECK_FALSE(rig.carriage.is_moving(rig.now));
}

void check_stored_positions(const StageTrial& trial, const Signals& stored) {
  REQUIRE(stored.base.size() == trial.x_mm.size() * trial.z_mm.size());
  const auto [x_steps, z_steps] = trial.rig->carriage.mechanics().steps_per_mm;
  for (std::size_t p = 0; p < stored.base.size(); ++p) {
    const double x = stored.x_mm[p];
    const double z = stored.z_mm.empty() ? 0 : stored.z_mm[p];
    CHECK(std::abs(x - stored.base[p].real()) * x_steps <= 0.5);
    CHECK(std::abs(z - stored.base[p].imag()) * z_steps <= 0.5);
    const auto is_nearest_step = [x, steps = x_steps](double asked) {
      return std::abs(x - asked) * steps < 0.501;
    };
    CHECK(std::ranges::any_of(trial.x_mm, is_nearest_step));
  }
  CHECK(trial.rig->carriage.target() == trial.rig->zero);
}

TEST_CASE("a scan stores where the carriage stood, within the travel and the speed, or moves nothing") {
  constexpr int trials = 300;
  int refusals = 0;
  for (int seed = 0; seed < trials; ++seed) {
    Random random(1, seed);
    const StageTrial trial = random_trial(random);
    CAPTURE(seed, trial.x_mm, trial.z_mm);
    try {
      check_stored_positions(trial, trial.rig->scan(trial.x_mm, trial.z_mm));
      CHECK((trial.rig->options.is_homed || trial.rig->options.travel[0]));
    } catch (const InputError& refusal) {
      CAPTURE(refusal.what());
      CHECK_FALSE(trial.must_run);
      CHECK_FALSE(trial.rig->has_moved());
      ++refusals;
    }
    check_moves_were_safe(*trial.rig);
  }
  CHECK(refusals > trials / 10);
  CHECK(refusals < trials / 2);
}

TEST_CASE("a scan interrupted in mid-move comes to rest, and resumes on the same steps under other modes") {
  int interruptions = 0;
  for (int seed = 0; seed < 150; ++seed) {
    Random random(2, seed);
    const StageTrial trial = random_trial(random);
    const double reach = std::max(-trial.x_mm.front(), trial.x_mm.back());
    if (!trial.must_run || reach < 3) continue;  // a short move ends between two looks at the stop request
    StageRig& rig = *trial.rig;
    CAPTURE(seed, trial.x_mm, trial.z_mm);
    rig.interrupt_beyond_mm = random.uniform(0, reach / 3);
    std::string message;
    try {
      rig.scan(trial.x_mm, trial.z_mm);
      continue;
    } catch (const Error& fault) {
      message = fault.what();
    }
    ++interruptions;
    CAPTURE(message);
    REQUIRE(mentions(message, "interrupted. The stage is stopped"));
    CHECK(mentions(message, "no longer sure") == (trial.firmware == Firmware::marlin));
    check_moves_were_safe(rig);
    rig.interrupt_beyond_mm = infinity;
    rig.tell(fmt::format("G92 X{:.3f}\n", random.uniform(-50, 50)));
    // The simulated motors do not slip at M410, so the count holds as after homing again.
    if (trial.firmware == Firmware::marlin) rig.options.origin = AcquireOptions::Origin::kept;
    check_stored_positions(trial, rig.scan(trial.x_mm, trial.z_mm));
    check_moves_were_safe(rig);
  }
  CHECK(interruptions > 20);
}

}  // namespace
}  // namespace foucault::testing
