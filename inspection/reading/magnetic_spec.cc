#include "foucault/inspection/reading/magnetic_spec.h"

#include <algorithm>
#include <map>

#include "foucault/inspection/reading/bh_table.h"
#include "foucault/inspection/reading/declaring.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/inspection/reading/scenario_spec.h"

namespace foucault {
namespace {

struct PlacedLaw {
  std::string path;  // of its table
  LawSpec* law;
  const Quantity* permeability;
};

std::vector<PlacedLaw> given_laws(ScenarioSpec& spec) {
  std::vector<PlacedLaw> laws;
  const auto add = [&](const std::string& list, std::size_t index, auto& owner) {
    if (owner.law.is_given())
      laws.push_back({fmt::format("{}[{}]", list, index), &owner.law, &owner.permeability});
  };
  for (std::size_t i = 0; LayerSpec & layer : spec.setup.layers) add("layer", i++, layer);
  for (std::size_t i = 0; CoreSpec & core : spec.setup.probe.cores) add("probe.core", i++, core);
  for (std::size_t i = 0; FeatureSpec & feature : spec.setup.features) add("feature", i++, feature.body);
  for (std::size_t i = 0; i < spec.cases.size(); ++i)
    for (std::size_t k = 0; BodySpec & defect : spec.cases[i].defects)
      add(fmt::format("case[{}].defects", i), k++, defect);
  return laws;
}

bool is_alternating(const ProbeSpec& probe) {
  return !probe.channels.empty() || std::ranges::any_of(probe.coils, is_ever_nonzero, &CoilSpec::current);
}

bool reads_harmonics(const SetupSpec& setup) {
  return std::ranges::count(setup.frequencies.values, 0.0) > 0 ||
         std::ranges::any_of(setup.harmonics, [](std::size_t order) { return order != 1; });
}

void check_hysteresis(const HysteresisSpec& loop, const std::string& path) {
  const double most = 3 * loop.shape.min / loop.saturation.max;
  if (loop.coupling.max >= most)
    throw KeyError(path + ".alpha",
                   "is {:g}; it must be below 3 a / ms, here {:.4g}, or the anhysteretic curve folds over",
                   loop.coupling.max, most);
}

void complete_law(const PlacedLaw& placed, const std::filesystem::path& scenario) {
  LawSpec& law = *placed.law;
  const std::string path = placed.path + (law.has_curve() ? ".bh_curve" : ".hysteresis");
  if (law.has_curve() && law.hysteresis.saturation.has_value())
    throw KeyError(path, "and hysteresis are two laws for one material; give one of them");
  if (placed.permeability->has_value() && (placed.permeability->min != 1 || placed.permeability->max != 1))
    throw KeyError(path, "sets the permeability; leave out relative_permeability");
  if (law.has_curve())
    complete_bh_table(law.curve, path, scenario);
  else
    check_hysteresis(law.hysteresis, path);
}

void check_harmonics(const SetupSpec& setup) {
  std::map<double, Harmonic> read;
  for (const Harmonic& harmonic : with_harmonics({setup.frequencies.values}, setup).harmonics) {
    const auto [other, is_new] = read.emplace(static_cast<float>(harmonic.frequency_hz()), harmonic);
    if (!is_new)
      throw KeyError("harmonics",
                     "would store harmonic {} of {:g} Hz and harmonic {} of {:g} Hz both at {:g} Hz; "
                     "simulate them apart",
                     other->second.order, other->second.drive_hz, harmonic.order, harmonic.drive_hz,
                     other->first);
  }
  if (std::ranges::count(setup.frequencies.values, 0.0) > 0 && !setup.harmonics.empty() &&
      setup.harmonics != std::vector<std::size_t>{0} && setup.harmonics != std::vector<std::size_t>{1})
    throw KeyError("harmonics", "needs an alternating drive, and frequencies_hz has 0");
}

/// The first key that only the non-linear solver takes, or nothing.
std::string nonlinear_key(ScenarioSpec& spec) {
  if (const std::vector<PlacedLaw> laws = given_laws(spec); !laws.empty())
    return laws.front().path + (laws.front().law->has_curve() ? ".bh_curve" : ".hysteresis");
  for (std::size_t i = 0; i < spec.setup.probe.coils.size(); ++i)
    if (is_ever_nonzero(spec.setup.probe.coils[i].bias)) return fmt::format("probe.coil[{}].dc_a", i);
  if (!reads_harmonics(spec.setup)) return "";
  return spec.setup.harmonics.empty() ? "frequencies_hz" : "harmonics";
}

}  // namespace

Keys keys_of(HysteresisSpec& hysteresis) {
  // Iron-cobalt, at 1.95e6 A/m, has the highest known; nothing that is called magnetic is below 1e3.
  constexpr Bounds magnetisations{1e3, 3e6};
  constexpr Bounds strengths{1e-3, 1e7};
  return {
      required({"ms_a_per_m", &hysteresis.saturation, "The saturation magnetisation.", magnetisations}),
      required({"a_a_per_m", &hysteresis.shape, "The width of the anhysteretic curve.", strengths}),
      required(
          {"k_a_per_m", &hysteresis.pinning, "The pinning, which is about the coercive field.", strengths}),
      required({"c", &hysteresis.reversibility, "The reversible share of the magnetisation.", {0, 1}}),
      required({"alpha", &hysteresis.coupling, "The coupling between domains; below 3 a / ms.", {0, 0.5}}),
  };
}

Keys with_law_keys(LawSpec& law, Keys keys) {
  keys.insert(
      std::ranges::find(keys, Role::permeability, [](const Key& key) { return key.meaning.role; }) + 1,
      {at_most(
           scenario_limit::curve_points,
           {"bh_curve",
            &law.curve,
            "In place of `relative_permeability`: a [magnetisation curve](saturation.md#b-h-curves) as pairs "
            "`[H, B]` in A/m and T, a table's file name, `EN9` or `TEAM-13`.",
            {-1e12, 1e12}}),
       {"hysteresis", table(law.hysteresis),
        "In place of those: the parameters of [Jiles and Atherton's loop](saturation.md#hysteresis)."}});
  return keys;
}

void complete_magnetism(ScenarioSpec& spec, const std::filesystem::path& scenario) {
  SetupSpec& setup = spec.setup;
  const std::string key = nonlinear_key(spec);
  if (key.empty() && setup.harmonics.empty()) return;
  if (setup.pulse.is_given())
    throw KeyError(key.empty() ? "harmonics" : key, "cannot go with a [pulse], which needs a linear problem");
  if (!key.empty() && spec.is_3d())
    throw KeyError(
        key,
        "{} only in 2D: in a planar problem, or in a tube whose probe, defects and features run all the "
        "way round. This problem is 3D",
        key == "frequencies_hz" ? "may hold 0" : "works");
  if (!is_alternating(setup.probe)) {
    if (setup.frequencies.values.empty()) setup.frequencies.values = {0};
    if (std::ranges::max(setup.frequencies.values) > 0 && setup.harmonics.empty()) setup.harmonics = {0};
  }
  for (const PlacedLaw& law : given_laws(spec)) complete_law(law, scenario);
  check_harmonics(setup);
}

bool is_nonlinear(ScenarioSpec& spec) { return !given_laws(spec).empty() || reads_harmonics(spec.setup); }

Material with_law(Material linear, const LawSpec& law, const Values& values) {
  if (law.has_curve()) {
    BhCurve& curve = linear.law.emplace<BhCurve>();
    for (const auto& [h, b] : law.curve.points) {
      curve.points.push_back({h, b});
      if (h > 0) linear.relative_permeability = std::max(linear.relative_permeability, b / (mu0 * h));
    }
  } else if (const HysteresisSpec& given = law.hysteresis; law.is_given()) {
    const JilesAtherton loop{values(given.saturation), values(given.shape), values(given.pinning),
                             values(given.reversibility), values(given.coupling)};
    linear.law = loop;
    // That of the anhysteretic curve, but no steeper than a loop of that width can rise.
    const double width = std::max(3 * loop.shape - loop.coupling * loop.saturation, loop.pinning);
    linear.relative_permeability = 1 + loop.saturation / width;
  }
  return linear;
}

Drive with_harmonics(Drive drive, const SetupSpec& setup) {
  if (std::ranges::all_of(setup.harmonics, [](std::size_t order) { return order == 1; }) &&
      setup.harmonics.size() < 2)
    return drive;
  for (const double drive_hz : std::exchange(drive.frequencies_hz, {})) {
    for (const std::size_t order : setup.harmonics) {
      drive.harmonics.push_back({drive_hz, static_cast<int>(order)});
      drive.frequencies_hz.push_back(drive.harmonics.back().frequency_hz());
    }
  }
  return drive;
}

}  // namespace foucault
