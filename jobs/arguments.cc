#include "foucault/jobs/arguments.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault::jobs {
namespace {

[[noreturn]] void refuse_value(const std::string& name, std::string_view typed, std::string_view rule) {
  throw InputError("--{} is '{}'; it must be {}", name, typed, rule);
}

void hold_within(const std::string& name, std::string_view typed, double value, const Bounds& bounds) {
  if (const std::string rule = bounds.broken_by(value); !rule.empty()) refuse_value(name, typed, rule);
}

std::size_t place_among(const std::string& name, std::string_view word, const Words& allowed) {
  const auto found = std::ranges::find(allowed, word);
  if (found == allowed.end()) refuse_value(name, word, fmt::format("one of {}", fmt::join(allowed, ", ")));
  return found - allowed.begin();
}

}  // namespace

double option_number(const std::string& name, std::string_view typed, const Bounds& bounds) {
  const std::optional<double> value = parse_number(trimmed(typed));
  if (!value) refuse_value(name, typed, "a number");
  hold_within(name, typed, *value, bounds);
  return *value;
}

std::vector<std::string> option_parts(const std::string& name, std::string_view typed,
                                      std::string_view form) {
  const char separator = contains(form, ":") ? ':' : ',';
  const std::vector<std::string_view> parts = split(typed, separator);
  if (parts.size() != split(form, separator).size() || std::ranges::count(parts, "") > 0)
    refuse_value(name, typed, form);
  return {parts.begin(), parts.end()};
}

std::string Arguments::required(const std::string& name) const {
  if (const auto value = text(name)) return *value;
  throw InputError("--{} is missing; see --help", name);
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const std::vector<std::string> values = all(name);
  if (values.size() > 1) throw InputError("--{} is given {} times; give it once", name, values.size());
  return values.empty() ? std::nullopt : std::optional(values.front());
}

std::optional<double> Arguments::number(const std::string& name, const Bounds& bounds) const {
  const auto typed = text(name);
  return typed ? std::optional(option_number(name, *typed, bounds)) : std::nullopt;
}

// Not through a double, which would lose the last digits of a large seed.
std::optional<std::size_t> Arguments::count(const std::string& name, const Bounds& bounds) const {
  const auto typed = text(name);
  if (!typed) return std::nullopt;
  std::size_t value = 0;
  const char* end = typed->data() + typed->size();
  if (const auto [stop, fault] = std::from_chars(typed->data(), end, value);
      fault != std::errc() || stop != end)
    refuse_value(name, *typed, "a whole number, 0 or more");
  hold_within(name, *typed, static_cast<double>(value), bounds);
  return value;
}

std::optional<double> Arguments::share(const std::string& name) const {
  const auto typed = text(name);
  if (!typed) return std::nullopt;
  const bool is_percent = typed->ends_with('%');
  const auto value =
      parse_number(trimmed(std::string_view(*typed).substr(0, typed->size() - (is_percent ? 1 : 0))));
  // A bare 4 is surely meant as 4 %.
  if (!value || *value < 0 || (!is_percent && *value > 1))
    refuse_value(name, *typed, "a fraction such as 0.04, or a percentage such as 4%");
  return is_percent ? *value / 100 : *value;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? options.at(name) : std::vector<std::string>();
}

std::vector<std::string> Arguments::words(const std::string& name) const {
  std::vector<std::string> parts;
  for (const std::string& value : all(name))
    for (const std::string_view word : split(value, ',')) parts.emplace_back(word);
  return parts;
}

std::vector<double> Arguments::numbers(const std::string& name, std::string_view form) const {
  const std::string typed = required(name);
  std::vector<double> values;
  for (const std::string& part : option_parts(name, typed, form)) {
    const std::optional<double> value = parse_number(part);
    if (!value) refuse_value(name, typed, form);
    values.push_back(*value);
  }
  return values;
}

std::optional<std::size_t> Arguments::choice(const std::string& name, const Words& allowed) const {
  const auto word = text(name);
  return word ? std::optional(place_among(name, *word, allowed)) : std::nullopt;
}

std::set<std::string> Arguments::choices(const std::string& name, const Words& allowed) const {
  std::set<std::string> chosen;
  for (const std::string& word : words(name)) chosen.emplace(allowed[place_among(name, word, allowed)]);
  return chosen;
}

}  // namespace foucault::jobs
