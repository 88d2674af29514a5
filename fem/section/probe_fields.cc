#include "foucault/fem/section/probe_fields.h"

namespace foucault::section {

std::shared_ptr<SoundSection> ProbeFields::field(const Setup& setup, const Frequency& frequency,
                                                 const Wanted& wanted) {
  const Setup& nearby = wanted.centre != nullptr ? *wanted.centre : setup;
  if (setup.probe.slots.empty() && has_plain_probe(setup))
    return plain_.field(setup, frequency, wanted.shallowest);

  const bool has_cores =
      std::ranges::any_of(setup.probe.cores, [](const Core& core) { return core.material != Material{}; });
  const auto alone = [&](const Setup& each) {
    return Setup{each.specimen, each.probe, Drive::at(frequency)};
  };
  Known made{alone(setup), alone(has_cores ? nearby : setup),
             has_cores ? wanted.coupling : CoreCoupling::by_modes};
  const auto match = std::ranges::find_if(known_, [&](const Known& known) {
    return known.coupling == made.coupling && known.setup == made.setup && known.centre == made.centre;
  });
  if (match != known_.end()) {
    std::rotate(match, match + 1, known_.end());
    return known_.back().field;
  }
  if (!has_cores) {
    made.field = std::make_shared<WindingsField>(made.setup, accuracy_.is_cross_check, in_air_);
  } else if (made.centre == made.setup) {
    made.field = std::make_shared<CoredField>(made.setup, wanted.coupling, accuracy_, in_air_);
  } else {
    const std::shared_ptr<SoundSection> centre = field(nearby, frequency, {.coupling = wanted.coupling});
    made.field = std::make_shared<CoredField>(made.setup, dynamic_cast<const CoredField&>(*centre), in_air_);
  }
  constexpr std::size_t most_kept = 32;
  if (known_.size() >= most_kept) known_.erase(known_.begin());
  return known_.emplace_back(std::move(made)).field;
}

}  // namespace foucault::section
