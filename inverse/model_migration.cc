#include "foucault/inverse/model_migration.h"

#include "foucault/inverse/model.h"

namespace foucault::inverse {
namespace {

/// The items of a list that a record holds.
std::vector<std::string> places_in(const learning::Archive& list, const learning::Record& record) {
  std::size_t count = 0;
  list("count", count);
  list.require(count <= record.numbers.size());
  std::vector<std::string> places;
  places.reserve(count);
  for (std::size_t i = 0; i < count; ++i) places.push_back(std::to_string(i));
  return places;
}

}  // namespace

void add_optional_effects(learning::Record& record) {
  for (const std::string_view name : optional_effects)
    record.numbers.try_emplace("effects/" + std::string(name), learning::Matrix::Zero(1, 1));
}

void migrate_version_1(learning::Record& record) {
  const learning::Archive old(record, learning::Archive::Direction::load);
  const learning::Archive added(record, learning::Archive::Direction::save);
  Model blank{.minds_gaps = false};

  std::vector<std::string> names;
  (old / "inputs")("channels", names);
  (old / "inputs")("component", blank.inputs.component);
  const std::vector<std::string> lines = places_in(old / "sizing", record);
  std::vector<ChannelInfo> channels = channels_called(names);
  for (ChannelInfo& channel : channels)
    if (lines.empty()) channel.parts = parts_for(blank.inputs.component);
  exchange_channels(added / "inputs", channels);
  (added / "inputs")("has_features", blank.inputs.has_features);
  blank.inputs.wobble_filter.exchange(added / "inputs" / "wobble_filter");

  for (const std::string& estimator : places_in(old / "estimators", record)) {
    double sound_margin = 0;
    (added / "estimators" / estimator)("sound_margin", sound_margin);
    for (const std::string& number : places_in(old / "estimators" / estimator / "numbers", record)) {
      const learning::Archive own = added / "estimators" / estimator / "numbers" / number;
      PredictedNumber plain;
      plain.possible.exchange(own);
      plain.shrinkage.exchange(own / "shrinkage");
      own("relative_error", plain.relative_error);
    }
  }
  for (const std::string& line : lines) Possible().exchange(added / "sizing" / line);

  old("trained_on", blank.trained_on);
  blank.allowance = blank.trained_on == "simulated" ? Allowance::unrecorded : Allowance::its_scans;
  added("allowance", blank.allowance);
  added("minds_gaps", blank.minds_gaps);
  exchange_effects(added / "effects", blank.effects);
  blank.exemplars.exchange(added / "exemplars");
  blank.clarity.exchange(added / "clarity");
}

}  // namespace foucault::inverse
