#include "foucault/study/inversion/standard_scenario.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

/// A number in which a standard may differ from the specimens. Several [[case]] tables may have its key.
struct OwnNumber {
  QuantityKey key;
  Quantity* quantity;
  const CaseSpec* table;  ///< Null for the set-up's.
};

std::vector<OwnNumber> own_numbers(ScenarioSpec& spec) {
  std::vector<OwnNumber> numbers;
  const auto add = [&](const Keys& keys, const CaseSpec* table) {
    for_each_quantity(keys, "", [&](const QuantityKey& key, Quantity& quantity) {
      if (quantity.has_value() && !key.meaning.is_of_probe_part()) numbers.push_back({key, &quantity, table});
    });
  };
  add(keys_of(spec.setup), nullptr);
  for (CaseSpec& table : spec.cases) add(keys_of(table), &table);
  return numbers;
}

/// The end of a key is enough where only one unknown has it or, failing any, only one fixed number.
std::string whole_key(const std::string& typed, const std::vector<OwnNumber>& numbers,
                      const std::string& source) {
  std::set<std::string> all, open, fixed;
  for (const OwnNumber& number : numbers) {
    const std::string& name = number.key.name;
    all.insert(name);
    if (name == typed || name.ends_with('.' + typed))
      (number.quantity->is_open() ? open : fixed).insert(name);
  }
  const std::set<std::string>& matches = open.empty() ? fixed : open;
  if (matches.size() == 1) return *matches.begin();
  if (matches.empty())
    throw InputError("{}: the calibration's '{}' is no number of the specimen{}", source, typed,
                     suggestion(typed, {all.begin(), all.end()}));
  throw InputError("{}: the calibration's '{}' could be {}; give the whole key", source, typed,
                   fmt::join(matches, " or "));
}

void check_same_probe(const Scenario& standard, const Scenario& specimens) {
  const Setup &own = standard.setup(), &usual = specimens.setup();
  if (own.specimen.geometry != usual.specimen.geometry || own.probe.coils != usual.probe.coils ||
      own.probe.cores != usual.probe.cores || own.probe.sensors != usual.probe.sensors ||
      own.probe.slots != usual.probe.slots)
    throw InputError(
        "{}: a standard must have the geometry, the coils, the cores, the sensors and the channels of {}",
        standard.source(), specimens.source());
  if (standard.families().size() > 1)
    throw InputError("{}: a standard is one specimen, but there are {} [[case]] tables", standard.source(),
                     standard.families().size());
}

/// Puts the known numbers in, and returns their whole keys.
std::set<std::string> put_in(const Calibration& standard, const std::vector<OwnNumber>& numbers,
                             const std::string& source) {
  std::map<std::string, double> known;
  for (const auto& [typed, value] : standard.known)
    if (const std::string key = whole_key(typed, numbers, source); !known.emplace(key, value).second)
      throw InputError("{}: the calibration gives {} twice", standard.signals.source, key);
  std::set<std::string> keys;
  for (const auto& [key, quantity, table] : numbers) {
    if (!known.contains(key.name)) continue;
    const double value = known.at(key.name);
    const bool is_absent_layer =
        key.meaning.owner == Owner::layer && key.meaning.role == Role::size && value == 0;
    if (const std::string rule = key.bounds.broken_by(value); !rule.empty() && !is_absent_layer)
      throw InputError("{}: the calibration's {} is {:g}; it must be {}", standard.signals.source, key.name,
                       value, rule);
    *quantity = value;
    keys.insert(key.name);
  }
  return keys;
}

/// The [[case]] tables that have all the known numbers of defects; none if there are no such numbers.
std::vector<CaseSpec> notch_tables(const ScenarioSpec& spec, const std::vector<OwnNumber>& numbers,
                                   const std::set<std::string>& known, const std::string& source) {
  std::set<std::string> of_defects;
  std::map<const CaseSpec*, std::size_t> counts;
  for (const OwnNumber& number : numbers)
    if (number.table != nullptr && known.contains(number.key.name)) {
      of_defects.insert(number.key.name);
      ++counts[number.table];
    }
  if (of_defects.empty()) return {};
  std::vector<CaseSpec> tables;
  for (const CaseSpec& table : spec.cases)
    if (counts[&table] == of_defects.size()) tables.push_back(table);
  if (tables.empty())
    throw InputError("{}: no one [[case]] has all of {}", source, fmt::join(of_defects, ", "));
  return tables;
}

/// Bare metal is a coating of no thickness. Defects that name a layer keep to theirs.
void drop_absent_layers(ScenarioSpec& spec, const std::string& source) {
  std::vector<LayerSpec>& layers = spec.setup.layers;
  const auto renumber = [&](BodySpec& body, double dropped) {
    if (body.layer == dropped)
      throw InputError("{}: the calibration leaves out the layer that a defect or a feature lies in", source);
    if (body.layer && *body.layer > dropped) --*body.layer;
  };
  for (std::size_t i = layers.size(); i-- > 0;) {
    if (layers[i].thickness.max > 0) continue;
    layers.erase(layers.begin() + i);
    for (FeatureSpec& feature : spec.setup.features) renumber(feature.body, i);
    for (CaseSpec& table : spec.cases)
      for (BodySpec& defect : table.defects) renumber(defect, i);
  }
}

}  // namespace

Scenario scenario_of(const Calibration& standard, const Scenario& specimens) {
  if (standard.scenario) check_same_probe(*standard.scenario, specimens);
  if (!standard.scenario && standard.known.empty())
    throw InputError("a calibration needs a known number, such as conductivity_s_per_m=17.47e6");
  const Scenario& model = standard.scenario ? *standard.scenario : specimens;
  ScenarioSpec read;
  read_toml(model.resolved(), model.source(), keys_of(read), [] {});
  const std::vector<OwnNumber> numbers = own_numbers(read);
  const std::set<std::string> known = put_in(standard, numbers, model.source());
  ScenarioSpec spec{.setup = read.setup, .tolerance = specimens.tolerance(), .seed = read.seed};
  spec.cases = standard.scenario ? read.cases : notch_tables(read, numbers, known, model.source());
  if (spec.cases.empty()) spec.setup.features.clear();
  drop_absent_layers(spec, standard.signals.source);
  return parse_scenario(write_toml(keys_of(spec)),
                        fmt::format("{} with the numbers of {}", model.source(), standard.signals.source));
}

}  // namespace foucault
