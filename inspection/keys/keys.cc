#include "foucault/inspection/keys/keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "foucault/inspection/keys/formula.h"

namespace foucault {

std::string Bounds::broken_by(double value) const {
  if (!std::isfinite(value)) return "a finite number";
  if (excludes_low && value <= low) return fmt::format("above {:g}", low);
  if (value < low) return fmt::format("{:g} or more", low);
  if (value > high) return fmt::format("at most {:.9g}", high);
  return "";
}

double Quantity::at(std::span<const double> of_ranges) const {
  if (!formula) return unit * of_ranges[range_index];
  std::vector<double> inputs(arguments.size());
  std::ranges::transform(arguments, inputs.begin(), [&](std::size_t place) { return of_ranges[place]; });
  const double value = formula->at(inputs);
  if (!std::isfinite(value))
    throw InputError("\"{}\" has no finite value at {}", formula->text(), fmt::join(inputs, ", "));
  return unit * value;
}

double Quantity::in_own_unit(double value) const {
  if (unit == 1) return value;
  // Fifteen digits drop the rounding of the two conversions.
  const std::string digits = fmt::format("{:.15g}", value / unit);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

Keys keys_of(Quantity& range) {
  return {
      {.name = "min", .target = &range.min, .help = "The lowest value.", .required = true},
      {.name = "max", .target = &range.max, .help = "The highest value.", .required = true},
      {"log", &range.logarithmic, "Draw evenly on a logarithmic scale."},
  };
}

Keys keys_of(StepRule& rule) {
  return {
      {.name = "from", .target = &rule.from, .help = "The first value.", .required = true},
      {.name = "to", .target = &rule.to, .help = "The last value, if a step lands on it.", .required = true},
      {"step", &rule.step, "The distance between values."},
      {"count", &rule.count, "The number of values, in place of `step`.", {2}},
      {"log", &rule.logarithmic, "With `count`: space them evenly on a logarithmic scale."},
  };
}

void for_each_quantity(const Keys& keys, const std::string& prefix,
                       const std::function<void(const QuantityKey&, Quantity&)>& visit,
                       const Meaning& owner) {
  for (const Key& key : keys) {
    const std::string name = prefix + std::string(key.name);
    const Meaning meaning{key.meaning.owner == Owner::none ? owner.owner : key.meaning.owner,
                          key.meaning.role, owner.index};
    const auto visit_one = [&](const std::string& suffix, Quantity& quantity) {
      if (quantity.unit == key.unit) visit({name + suffix, key.bounds, meaning}, quantity);
    };
    const auto visit_parameters = [&](Parameters* parameters) {
      for (auto& [own_name, quantity] : *parameters)
        visit({fmt::format("{}.{}", name, own_name), {}, {.is_parameter = true}}, quantity);
    };
    const auto visit_vertices = [&](Vertices* vertices) {
      for (std::size_t i = 0; i < vertices->size(); ++i) {
        visit_one(fmt::format(".{}.0", i), (*vertices)[i].first);
        visit_one(fmt::format(".{}.1", i), (*vertices)[i].second);
      }
    };
    const auto visit_table = [&](const Table& nested) {
      for_each_quantity(nested.keys(), name + '.', visit, meaning);
    };
    const auto visit_list = [&](const TableList& list) {
      for (std::size_t i = 0; i < list.size(); ++i)
        for_each_quantity(list.keys(i), fmt::format("{}.{}.", name, i), visit,
                          {.owner = meaning.owner, .index = i});
    };
    std::visit(Overloaded{[&](Quantity* quantity) { visit_one("", *quantity); }, visit_vertices,
                          visit_parameters, visit_table, visit_list, [](const auto&) {}},
               key.target);
  }
}

}  // namespace foucault
