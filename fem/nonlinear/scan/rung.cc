#include "foucault/fem/nonlinear/scan/rung.h"

namespace foucault::nonlinear {

void Rung::raise_order(std::shared_ptr<const Numbering> higher) {
  for (RealRows& field : fields) field = higher->raised(*numbering, field);
  numbering = std::move(higher);
}

void Rung::resample(const Period& finer) {
  const RealRows in_time = finer.interpolation(period);
  for (RealRows& field : fields)
    if (field.size() > 0) field = times(field, in_time);
  period = finer;
}

RungSolver::RungSolver(const Task& task, const Yardstick& scan, Workspaces& workspaces, Rung& rung,
                       double tolerance, int least_steps)
    : task_(task), scan_(scan), workspaces_(workspaces), rung_(rung), space_(rung.numbering) {
  if (stages() > 1) begin(sound);
  if (rung_.fields[flawed].size() == 0) {
    constexpr double good_start = 0.02;
    settle(std::max(tolerance, good_start));
    rung_.fields[flawed] = balances_[sound]->field();
  }
  begin(flawed);
  for (int step = 0; step < least_steps; ++step)
    for (int stage = 0; stage < stages(); ++stage) balances_[stage]->step();
  settle(tolerance);
  // How closely the steady field must be known depends on the small signal's peaks.
  for (bool is_stale = task_.is_small_signal; is_stale; is_stale = settle(tolerance))
    for (int stage = 0; stage < stages(); ++stage)
      if (small_signals_[stage].size() == 0)
        small_signals_[stage] = balances_[stage]->small_signal(task_.drive_hz);

  for (int stage = 0; stage < stages(); ++stage) rung_.fields[stage] = balances_[stage]->field();
  rung_.readings = readings();
  RealRows signal = balances_[flawed]->readings();
  if (stages() > 1) signal -= balances_[sound]->readings();
  rung_.tail = rung_.period.harmonic(signal, rung_.period.orders().back()).cwiseAbs().transpose();
}

void RungSolver::begin(Stage stage) {
  // Large stages take turns in one workspace. That saves a third of the memory, and their harmonics need new
  // factors at most steps anyway.
  constexpr Eigen::Index many_values = 400'000;
  const bool shares = !rung_.period.is_steady() && rung_.fields[stage].size() > many_values;
  balances_[stage].emplace(space_, stage, rung_.period, rung_.remembers, std::move(rung_.fields[stage]),
                           workspaces_[shares ? flawed : stage]);
}

bool RungSolver::settle(double tolerance) {
  for (bool has_stepped = false;; has_stepped = true) {
    const Yardstick own = scan_.including(readings());
    std::array<double, 2> doubts{};
    for (int stage = 0; stage < stages(); ++stage)
      if (const std::optional<Balance>& balance = balances_[stage])
        doubts[stage] = balance->doubt() ? measure(*balance->doubt(), own) : infinity;
    const auto [least, most] = std::ranges::minmax(doubts);
    if (most <= tolerance) return has_stepped;
    // Away from the defects both stages have the same way left to go, which leaves their difference alone.
    constexpr double most_cancelling = 20;
    if (least > tolerance && most <= most_cancelling * tolerance &&
        measure(balances_[flawed]->doubt()->less(*balances_[sound]->doubt()), own) <= tolerance)
      return has_stepped;
    for (int stage = 0; stage < stages(); ++stage) {
      if (doubts[stage] <= tolerance) continue;
      balances_[stage]->step();
      small_signals_[stage] = RealRows();
    }
  }
}

double RungSolver::measure(const Doubt& doubt, const Yardstick& own) const {
  // The change of B, in tesla, that changes a small signal by about all of itself.
  constexpr double knee_width = 0.2;
  double of_flux = task_.is_small_signal ? doubt.flux / (knee_width * own.faintness()) : 0;
  // An alternating reading answers to an error in the bias only one step later.
  if (!rung_.period.is_steady() && !rung_.period.is_half()) of_flux = doubt.flux / (2 * knee_width);
  const double last = std::max(of_flux, own.measure(spectrum(doubt.last).cwiseAbs()));
  if (doubt.share < 1) return doubt.share * last;
  // Far from the quadratic regime, one small step may be chance.
  return std::max(last, own.measure(spectrum(doubt.earlier).cwiseAbs()) / 3);
}

ComplexRows RungSolver::spectrum(const RealRows& instants) const {
  ComplexRows rows(task_.highest_order() + 1, instants.rows());
  for (int order = 0; order < rows.rows(); ++order) rows.row(order) = rung_.period.harmonic(instants, order);
  return rows;
}

Readings RungSolver::readings() const {
  const auto of = [&](Stage stage) {
    ComplexRows rows = spectrum(balances_[stage]->readings());
    if (small_signals_[flawed].size() > 0 && small_signals_[stages() - 1].size() > 0) {
      const RealRows parts = transposed_times(small_signals_[stage], rung_.numbering->weights());
      rows.row(1).real() = parts.row(0);
      rows.row(1).imag() = parts.row(1);
    }
    return rows;
  };
  const ComplexRows base = of(stages() > 1 ? sound : flawed);
  return {base, stages() > 1 && balances_[flawed] ? ComplexRows(of(flawed) - base) : base};
}

Eigen::VectorXcd RungSolver::parts_of(Eigen::Index port, int order) {
  std::vector<Complex> phasors{1};
  if (order > 0) phasors.emplace_back(0, 1);
  Balance& first = *balances_[stages() - 1];
  Eigen::VectorXcd parts = Eigen::VectorXcd::Zero(rung_.fields[flawed].rows());
  std::vector<RealRows> influences;
  for (const Complex phasor : phasors) {
    influences.push_back(
        first.influence(rung_.numbering->weights().col(port) * rung_.period.wave(order, phasor)));
    parts += phasor * first.parts_of(influences.back());
  }
  if (stages() == 1) return parts;
  // What the defects change is solved by itself, as it would be lost between two rough solves.
  Balance& second = *balances_[flawed];
  for (std::size_t i = 0; const RealRows& common : influences) {
    const RealRows change = second.influence(first.weights_of(common) - second.weights_of(common));
    parts -= phasors[i++] * second.parts_of(common + change);
  }
  return -parts;
}

Eigen::VectorXd RungSolver::blame(const RealRows& errors) {
  constexpr int most_readings = 3;
  RealRows shares = scan_.including(rung_.readings).shares(errors);
  const double largest = shares.maxCoeff();
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(rung_.fields[flawed].rows());
  for (int count = 0; count < most_readings; ++count) {
    Eigen::Index order = 0;
    Eigen::Index port = 0;
    const double share = shares.maxCoeff(&order, &port);
    if (share <= largest / 4) break;
    shares.col(port).setZero();
    const auto add = [&](const Eigen::VectorXcd& parts) {
      const Eigen::VectorXd sizes = parts.cwiseAbs().cwiseProduct(rung_.numbering->is_highest());
      sum += share / (sizes.sum() + std::numeric_limits<double>::min()) * sizes;
    };
    // A small signal errs by the steady field under its coil too.
    add(parts_of(port, task_.is_small_signal ? 0 : static_cast<int>(order)));
    if (!task_.is_small_signal) continue;
    Eigen::VectorXcd parts = balances_[flawed]->small_signal_parts_of(port, small_signals_[flawed]);
    if (stages() > 1) parts -= balances_[sound]->small_signal_parts_of(port, small_signals_[sound]);
    add(parts);
  }
  return sum;
}

}  // namespace foucault::nonlinear
