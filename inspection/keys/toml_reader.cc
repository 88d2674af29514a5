#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <sstream>

#include "foucault/inspection/keys/formula.h"
#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

bool same_but_for_case(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

const toml::node* find_value(const toml::table& table, std::string_view name) {
  for (const auto& [key, node] : table)
    if (same_but_for_case(key.str(), name)) return &node;
  return nullptr;
}

/// The [parameters]. Each is read when it is first needed, so that they may use each other in any order.
class Scope {
 public:
  void read(const toml::table& table, Parameters& parameters);
  /// For the key at `path`.
  Quantity named(const std::string& name, const std::string& path);

 private:
  const toml::table* table_ = nullptr;
  std::map<std::string, std::optional<Quantity>> known_;  ///< Empty while it is being read.
};

/// A value of the file with the key that it belongs to.
struct Item {
  const toml::node& node;
  const Key& key;
  std::string path;
  Scope& scope;

  [[noreturn]] void must_be(std::string_view wanted) const {
    std::ostringstream shown;
    if (node.is_table() || node.is_array())
      shown << (node.is_table() ? "a table" : "a list");
    else if (node.is_floating_point())
      shown << fmt::format("{}", node.ref<double>());
    else
      node.visit([&](const auto& value) { shown << value; });
    throw KeyError(path, "is {:.80}; it must be {}", shown.str(), wanted);
  }

  /// The items of a list, or this one alone.
  [[nodiscard]] std::vector<Item> items() const {
    const toml::array* list = node.as_array();
    if (list == nullptr) return {*this};
    if (list->size() > key.most)
      throw KeyError(path, "has {} items; the limit is {}", list->size(), key.most);
    std::vector<Item> all;
    all.reserve(list->size());
    for (const toml::node& item : *list)
      all.push_back({item, key, path + '[' + std::to_string(all.size()) + ']', scope});
    return all;
  }
};

void read_table(const toml::table& table, const Keys& keys, const std::string& path, Scope& scope);

void check_bounds(double value, const Key& key, const std::string& path) {
  if (const std::string rule = key.bounds.broken_by(value); !rule.empty())
    throw KeyError(path, "is {}; it must be {}", value, rule);
}

void read_value(const Item& item, bool& value) {
  if (!item.node.is_boolean()) item.must_be("true or false");
  value = item.node.ref<bool>();
}

void read_value(const Item& item, std::string& value);

Quantity read_expression(const Item& item) {
  // Enough to find the turning points of the expressions that people write.
  constexpr std::size_t most_trials = 4096;
  std::string text;
  read_value(item, text);
  if (text.find_first_not_of("0123456789. ") == std::string::npos) item.must_be("a number, without quotes");
  Quantity quantity;
  quantity.formula = std::make_shared<const Formula>(
      text, [&](const std::string& name) { return item.scope.named(name, item.path); }, item.path);
  const Parameters& inputs = quantity.formula->inputs();
  for (const std::vector<double>& values : trial_values(inputs, most_trials)) {
    const double value = quantity.formula->at(values);
    if (const std::string rule = item.key.bounds.broken_by(value); !rule.empty()) {
      std::string where;
      for (std::size_t i = 0; i < inputs.size(); ++i)
        where += fmt::format("{} {} = {:g}", i == 0 ? " at" : ",", inputs[i].name, values[i]);
      throw KeyError(item.path, "is \"{:.80}\", which gives {:g}{}; it must be {}", text, value, where, rule);
    }
    quantity.min = std::fmin(quantity.min, value);
    quantity.max = std::fmax(quantity.max, value);
  }
  return quantity;
}

void read_value(const Item& item, double& value) {
  if (item.node.is_string()) {
    const Quantity quantity = read_expression(item);
    if (quantity.is_open())
      throw KeyError(item.path,
                     "is \"{:.80}\", which varies with '{}'; this number must be the same in all cases",
                     quantity.formula->text(), quantity.formula->inputs().front().name);
    value = quantity.min;
    return;
  }
  if (!item.node.is_number()) item.must_be("a number");
  value =
      item.node.is_integer() ? static_cast<double>(item.node.ref<std::int64_t>()) : item.node.ref<double>();
  check_bounds(value, item.key, item.path);
}

void read_value(const Item& item, std::optional<double>& value) { read_value(item, value.emplace()); }

void read_value(const Item& item, std::size_t& value) {
  double number = 0;
  read_value(item, number);
  if (number < 0 || number > 0x1p63 || number != std::floor(number))
    item.must_be("a whole number, 0 or more");
  value = item.node.is_integer() ? item.node.ref<std::int64_t>() : static_cast<std::size_t>(number);
}

void read_value(const Item& item, std::string& value) {
  if (!item.node.is_string()) item.must_be("text in quotes");
  value = item.node.ref<std::string>();
  if (value.size() > scenario_limit::text_bytes)
    throw KeyError(item.path, "has {} bytes; the limit is {}", value.size(), scenario_limit::text_bytes);
  if (std::ranges::any_of(value, [](unsigned char letter) { return std::iscntrl(letter) != 0; }))
    throw KeyError(item.path, "holds a control character; it must be one line of plain text");
  if (item.key.choices.empty()) return;
  const auto choice = std::ranges::find_if(
      item.key.choices, [&](std::string_view word) { return same_but_for_case(word, value); });
  if (choice == item.key.choices.end())
    throw KeyError(item.path, "is '{}', which is not known{}", value,
                   suggestion(value, {item.key.choices.begin(), item.key.choices.end()}));
  value = *choice;
}

template <class Value>
void read_value(const Item& item, std::vector<Value>& values) {
  values.clear();
  for (const Item& element : item.items()) read_value(element, values.emplace_back());
}

/// Drops the rounding of repeated steps, so that -5 + 0.1 gives the -4.9 that the user means.
double without_step_rounding(double value, double magnitude) {
  const double scale = std::pow(10.0, std::clamp(13 - std::ceil(std::log10(magnitude)), 0.0, 22.0));
  return std::round(value * scale) / scale + 0.0;
}

std::vector<double> read_step_rule(const Item& item) {
  StepRule rule;
  read_table(item.node.ref<toml::table>(), keys_of(rule), item.path, item.scope);
  const double from = rule.from.value_or(0);
  const double to = rule.to.value_or(0);
  check_bounds(from, item.key, item.path + ".from");
  check_bounds(to, item.key, item.path + ".to");
  if (rule.step.has_value() == rule.count.has_value())
    throw KeyError(item.path, "needs either 'step' or 'count'");
  if (rule.logarithmic && (rule.step || from <= 0 || to <= 0))
    throw KeyError(item.path + ".log", "needs 'count', and 'from' and 'to' above 0");
  if (rule.step == 0.0 || (rule.step.value_or(1) < 0 && from < to))
    throw KeyError(item.path + ".step", "is {}; it must be above 0", rule.step.value_or(0));
  const double count = rule.step ? std::floor(std::abs((to - from) / *rule.step) * (1 + 1e-12) + 1e-9) + 1
                                 : rule.count.value_or(0);
  if (count != std::floor(count))
    throw KeyError(item.path + ".count", "is {}; it must be a whole number", count);
  if (count > static_cast<double>(item.key.most))
    throw KeyError(item.path, "gives {:.9g} values; the limit is {}", count, item.key.most);
  const double step = rule.step ? std::copysign(*rule.step, to - from) : (to - from) / (count - 1);
  std::vector<double> values(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = rule.logarithmic ? from * std::pow(to / from, i / (count - 1)) : from + i * step;
    values[i] = without_step_rounding(value, rule.logarithmic ? value : std::abs(from) + std::abs(to));
  }
  return values;
}

void read_value(const Item& item, Steps& steps) {
  if (item.node.is_table())
    steps.values = read_step_rule(item);
  else
    read_value(item, steps.values);
  if (steps.values.empty()) throw KeyError(item.path, "is empty; it needs at least one value");
  std::vector<double> sorted = steps.values;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end())
    throw KeyError(item.path, "has {} twice; each value may stand once", *twice);
}

void read_range(const Item& item, Quantity& range) {
  read_table(item.node.ref<toml::table>(), keys_of(range), item.path, item.scope);
  check_bounds(range.min, item.key, item.path + ".min");
  check_bounds(range.max, item.key, item.path + ".max");
  if (range.min > range.max)
    throw KeyError(item.path, "has min = {} above max = {}; swap them", range.min, range.max);
  if (range.logarithmic && range.min <= 0) throw KeyError(item.path + ".log", "needs a 'min' above 0");
}

void read_value(const Item& item, Quantity& quantity) {
  const toml::table* rule = item.node.as_table();
  quantity = {};
  if (item.node.is_string()) {
    quantity = read_expression(item);
  } else if (item.node.is_array() || (rule != nullptr && (find_value(*rule, "from") != nullptr ||
                                                          find_value(*rule, "to") != nullptr))) {
    Steps grid;
    read_value(item, grid);
    quantity.min = std::ranges::min(grid.values);
    quantity.max = std::ranges::max(grid.values);
    quantity.grid = std::move(grid.values);
  } else if (rule != nullptr) {
    read_range(item, quantity);
  } else {
    read_value(item, quantity.min);
    quantity.max = quantity.min;
  }
  quantity.unit = item.key.unit;
  quantity.min *= quantity.unit;
  quantity.max *= quantity.unit;
  for (double& value : quantity.grid) value *= quantity.unit;
}

void Scope::read(const toml::table& table, Parameters& parameters) {
  if (table.size() > scenario_limit::ranges_per_case)
    throw KeyError("parameters", "has {} names; the limit is {}", table.size(),
                   scenario_limit::ranges_per_case);
  table_ = &table;
  for (const auto& entry : table)
    if (const std::string name(entry.first.str()); !is_parameter_name(name))
      throw KeyError(
          "parameters",
          "has '{:.80}'; a name starts with a letter, has only letters, digits and _, and is not that of "
          "a function, pi or mu0",
          name);
  for (const auto& entry : table) {
    const std::string name(entry.first.str());
    parameters.push_back({name, named(name, "parameters")});
  }
}

Quantity Scope::named(const std::string& name, const std::string& path) {
  const toml::node* node = table_ == nullptr ? nullptr : table_->get(name);
  if (node == nullptr) {
    std::vector<std::string> names;
    if (table_ != nullptr)
      for (const auto& entry : *table_) names.emplace_back(entry.first.str());
    throw KeyError(path, "must be a number or an expression, and '{:.80}' is not among the [parameters]{}",
                   name, suggestion(name, names));
  }
  const auto [entry, is_new] = known_.try_emplace(name);
  std::optional<Quantity>& known = entry->second;
  if (known) return *known;
  if (!is_new) throw KeyError(path, "uses '{}', and so depends on itself", name);
  Quantity quantity;
  read_value({*node, Key{}, "parameters." + name, *this}, quantity);
  return known.emplace(quantity);
}

void read_value(const Item& item, Parameters& parameters) {
  if (!item.node.is_table()) item.must_be("one table, such as [parameters]");
  item.scope.read(item.node.ref<toml::table>(), parameters);
}

void read_value(const Item& item, Vertices& vertices) {
  for (const Item& vertex : item.items()) {
    const std::vector<Item> pair = vertex.items();
    if (pair.size() != 2) vertex.must_be("a pair [x, depth]");
    vertices.emplace_back();
    read_value(pair[0], vertices.back().first);
    read_value(pair[1], vertices.back().second);
  }
}

void read_value(const Item& item, Curve& curve) {
  if (item.node.is_string()) return read_value(item, curve.name);
  for (const Item& point : item.items()) {
    const std::vector<Item> pair = point.items();
    if (pair.size() != 2) point.must_be("a pair of numbers, such as [0, 0]");
    curve.points.emplace_back();
    read_value(pair[0], curve.points.back().first);
    read_value(pair[1], curve.points.back().second);
  }
  if (curve.points.empty()) throw KeyError(item.path, "is empty; it needs pairs of numbers");
}

void read_value(const Item& item, WeightedNames& sum, const std::string& prefix = "") {
  if (!item.node.is_table()) {
    for (const Item& name : item.items()) read_value(name, sum.terms.emplace_back("", 1).first);
    if (sum.terms.empty()) throw KeyError(item.path, "is empty; it needs at least one name");
    return;
  }
  for (const auto& [key, node] : item.node.ref<toml::table>()) {
    const std::string name = prefix + std::string(key.str());
    const Item weight{node, item.key, fmt::format("{}.{}", item.path, key.str()), item.scope};
    // Without quotes, hall.By = 1 is a table in a table.
    if (node.is_table())
      read_value(weight, sum, name + '.');
    else
      read_value(weight, sum.terms.emplace_back(name, 0).second);
  }
  if (sum.terms.empty()) throw KeyError(item.path, "is empty; it needs at least one name");
}

void read_key(const Item& item, const toml::table& owner) {
  const auto read_shorthand = [&](const Shorthand& shorthand) {
    std::string word;
    read_value(item, word);
    shorthand.fill_in(word, item.path,
                      [&](std::string_view name) { return find_value(owner, name) != nullptr; });
  };
  const auto read_nested = [&](const Table& nested) {
    if (!item.node.is_table()) item.must_be(fmt::format("one table, such as [{}]", item.key.name));
    read_table(item.node.ref<toml::table>(), nested.keys(), item.path, item.scope);
  };
  const auto read_list = [&](const TableList& list) {
    std::size_t index = 0;
    for (const Item& element : item.items()) {
      if (!element.node.is_table()) element.must_be("a table of keys");
      read_table(element.node.ref<toml::table>(), list.keys(index++), element.path, item.scope);
    }
  };
  std::visit(
      Overloaded{read_shorthand, read_nested, read_list, [&](auto* target) { read_value(item, *target); }},
      item.key.target);
}

/// A fault in a key's own name, which may be any text, so that no path leads to it.
struct BadName {
  std::size_t line;
  std::string message;
  std::string typed;
  std::vector<std::string> known;  ///< The keys that it might have meant.

  [[nodiscard]] std::string advice(const Keys& top_level) const {
    const auto key = std::ranges::find(top_level, typed, &Key::name);
    const bool is_misplaced = key != top_level.end() && !std::holds_alternative<Table>(key->target) &&
                              !std::holds_alternative<TableList>(key->target);
    return is_misplaced ? "; move it to the top of the file, above the first [table]"
                        : suggestion(typed, known);
  }
};

void check_name(const toml::table& table, const toml::key& name, const Keys& keys,
                const std::string& prefix) {
  const std::size_t line = name.source().begin.line;
  const std::string_view typed = name.str().substr(0, 80);
  if (std::ranges::none_of(keys, [&](const Key& key) { return same_but_for_case(key.name, typed); })) {
    std::vector<std::string> known;
    for (const Key& key : keys) known.emplace_back(key.name);
    throw BadName{line, fmt::format("unknown key '{}{}'", prefix, typed), std::string(typed), known};
  }
  if (find_value(table, typed) != table.get(typed))
    throw BadName{line,
                  fmt::format("'{}{}' also stands in another letter case; spell it one way", prefix, typed)};
}

void read_table(const toml::table& table, const Keys& keys, const std::string& path, Scope& scope) {
  const std::string prefix = path.empty() ? "" : path + '.';
  for (const auto& entry : table) check_name(table, entry.first, keys, prefix);
  for (const Key& key : keys) {
    const std::string name = prefix + std::string(key.name);
    Quantity* const* quantity = std::get_if<Quantity*>(&key.target);
    const toml::node* node = find_value(table, key.name);
    if (node == nullptr && key.required && (quantity == nullptr || !(*quantity)->has_value()))
      throw KeyError(name, "is missing. {}", key.help);
    if (node == nullptr) continue;
    if (quantity != nullptr && (*quantity)->unit != 1)
      throw KeyError(name, "is also given in another unit; give it once");
    read_key({*node, key, name, scope}, table);
  }
}

/// Of the key, or of the nearest table round it that the file has.
std::size_t line_of(const toml::table& root, const std::string& path) {
  const toml::node* node = &root;
  for (const toml::path_component& step : toml::path(path)) {
    const toml::node* child = node;  // one table may stand for a list
    if (step.type() == toml::path_component_type::key)
      child = node->is_table() ? find_value(*node->as_table(), step.key()) : nullptr;
    else if (node->is_array())
      child = node->as_array()->get(step.index());
    if (child == nullptr) break;
    node = child;
  }
  return std::max<std::size_t>(1, node->source().begin.line);
}

/// toml++ limits the nesting of brackets, but dotted keys nest until its recursion overflows the stack.
void refuse_deep_keys(std::string_view text, const std::string& source) {
  std::size_t line = 1;
  std::size_t depth = 0;
  char previous = '.';
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == ',' || letter == '=') depth = 0;
    if (letter == '.' && previous != '.' && ++depth > scenario_limit::nesting)
      throw InputError("{}:{}: keys nest past the limit of {} levels", source, line, scenario_limit::nesting);
    previous = letter;
  }
}

/// toml++ names no key, so the message quotes the line.
std::string syntax_message(std::string_view text, const toml::parse_error& fault) {
  for (std::size_t line = 1; line < fault.source().begin.line; ++line)
    text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find_first_of("\r\n"));
  const std::size_t column = fault.source().begin.column - 1;
  const bool is_decimal_comma = column + 1 < text.size() && text[column] == ',' &&
                                std::isdigit(static_cast<unsigned char>(text[column + 1])) != 0;
  return fmt::format("{} in '{}'{}", fault.description(), text.substr(0, 80),
                     is_decimal_comma ? "; write decimals with a point, not a comma" : "");
}

}  // namespace

void read_toml(std::string_view text, const std::string& source, const Keys& keys,
               const std::function<void()>& check) {
  refuse_deep_keys(text, source);
  toml::table root;
  try {
    root = toml::parse(text);
    Scope scope;
    read_table(root, keys, "", scope);
    check();
  } catch (const toml::parse_error& fault) {
    throw InputError("{}:{}: {}", source, fault.source().begin.line, syntax_message(text, fault));
  } catch (const BadName& fault) {
    throw InputError("{}:{}: {}{}", source, fault.line, fault.message, fault.advice(keys));
  } catch (const KeyError& fault) {
    throw InputError("{}:{}: {}", source, line_of(root, fault.path()), fault.what());
  }
}

}  // namespace foucault
