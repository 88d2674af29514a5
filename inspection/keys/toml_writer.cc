#include <cmath>

#include "foucault/inspection/keys/formula.h"
#include "foucault/inspection/keys/toml_keys.h"

namespace foucault {
namespace {

std::string as_toml(bool value) { return value ? "true" : "false"; }
std::string as_toml(std::size_t value) { return std::to_string(value); }
std::string as_toml(double value) { return std::isfinite(value) ? fmt::format("{}", value + 0.0) : ""; }
std::string as_toml(const std::optional<double>& value) { return value ? as_toml(*value) : ""; }

/// The reader lets no control character through, so only these two need escapes.
std::string as_toml(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return text.empty() ? "" : '"' + escaped + '"';
}

std::string as_toml(const Vertices::value_type& vertex);

template <class Value>
std::string as_toml(const std::vector<Value>& values) {
  std::string text;
  for (const Value& value : values) (text += text.empty() ? "[" : ", ") += as_toml(value);
  return values.empty() ? "" : text + ']';
}

/// A list of one word is usually meant as that word.
std::string as_toml(const std::vector<std::string>& words) {
  return words.size() == 1 ? as_toml(words.front()) : as_toml<std::string>(words);
}

std::string as_toml(const Steps& steps) { return as_toml(steps.values); }

std::string as_toml(const Quantity& quantity) {
  if (quantity.formula) return as_toml(quantity.formula->text());
  if (!quantity.is_open()) return as_toml(quantity.in_own_unit(quantity.min));
  std::vector<double> grid = quantity.grid;
  for (double& value : grid) value = quantity.in_own_unit(value);
  if (!grid.empty()) return as_toml(grid);
  return fmt::format("{{ min = {}, max = {}{} }}", quantity.in_own_unit(quantity.min),
                     quantity.in_own_unit(quantity.max), quantity.logarithmic ? ", log = true" : "");
}

std::string as_toml(const Vertices::value_type& vertex) {
  return '[' + as_toml(vertex.first) + ", " + as_toml(vertex.second) + ']';
}

/// Its points once they are known, so that a resolved scenario needs no other file.
std::string as_toml(const Curve& curve) {
  return curve.points.empty() ? as_toml(curve.name)
                              : as_toml(Vertices(curve.points.begin(), curve.points.end()));
}

std::string as_toml(const WeightedNames& sum) {
  std::string text;
  for (const auto& [name, weight] : sum.terms)
    text += fmt::format("{} {} = {}", text.empty() ? "{" : ",", as_toml(name), as_toml(weight));
  return text.empty() ? "" : text + " }";
}

/// A table's own values, then its nested tables under their headers.
std::string table_as_toml(const Keys& keys, const std::string& prefix) {
  std::string values;
  std::string nested;
  for (const Key& key : keys) {
    const std::string path = prefix + std::string(key.name);
    if (const auto* table = std::get_if<Table>(&key.target)) {
      const std::string body = table_as_toml(table->keys(), path + '.');
      if (!body.empty()) nested += fmt::format("\n[{}]\n{}", path, body);
    } else if (const auto* list = std::get_if<TableList>(&key.target)) {
      for (std::size_t i = 0; i < list->size(); ++i)
        nested += fmt::format("\n[[{}]]\n{}", path, table_as_toml(list->keys(i), path + '.'));
    } else if (auto* const* parameters = std::get_if<Parameters*>(&key.target)) {
      if (!(*parameters)->empty()) nested += fmt::format("\n[{}]\n", path);
      for (const auto& [name, quantity] : **parameters)
        nested += fmt::format("{} = {}\n", name, as_toml(quantity));
    } else if (const std::string value = toml_value(key); !value.empty()) {
      values += fmt::format("{} = {}\n", key.name, value);
    }
  }
  return values + nested;
}

}  // namespace

std::string write_toml(const Keys& keys) { return table_as_toml(keys, ""); }

std::string toml_value(const Key& key) {
  return std::visit(
      Overloaded{[&](Quantity* quantity) { return quantity->unit == key.unit ? as_toml(*quantity) : ""; },
                 [](Parameters*) { return std::string(); }, [](auto* target) { return as_toml(*target); },
                 [](const auto& /*tables*/) { return std::string(); }},
      key.target);
}

}  // namespace foucault
