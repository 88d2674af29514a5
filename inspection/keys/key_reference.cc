#include "foucault/inspection/keys/key_reference.h"

#include <map>

#include <fmt/format.h>

#include <cmath>

#include "foucault/inspection/keys/materials.h"
#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/inspection/shapes/shapes.h"

namespace foucault {
namespace {

std::string code_list(const std::vector<std::string_view>& words) {
  return words.empty() ? "" : fmt::format("`{}`", fmt::join(words, "`, `"));
}

std::string bounds_text(const Bounds& bounds) {
  if (bounds.excludes_low) return fmt::format(" above {:g}", bounds.low);
  if (bounds.low == 0) return ", 0 or more";
  if (bounds.low < 0) return "";
  if (!std::isfinite(bounds.high)) return fmt::format(", {:g} or more", bounds.low);
  return fmt::format(", {:.9g} to {:.9g}", bounds.low, bounds.high);
}

std::string kind_text(const Key& key) {
  const std::string bounds = bounds_text(key.bounds);
  const std::string word = key.choices.empty() ? "text" : code_list(key.choices);
  return std::visit(
      Overloaded{
          [&](bool*) { return std::string("`true`, `false`"); },
          [&](std::size_t*) { return "whole number" + bounds; },
          [&](double*) { return "number" + bounds; },
          [&](std::optional<double>*) { return "number" + bounds; },
          [&](std::string*) { return std::string(word); },
          [&](std::vector<std::size_t>*) { return "list of whole numbers" + bounds; },
          [&](std::vector<double>*) { return "list of numbers" + bounds; },
          [&](std::vector<std::string>*) { return "list of " + word; },
          [&](Steps*) { return "steps" + bounds; },
          [&](Quantity*) { return "quantity" + bounds; },
          [&](Vertices*) { return std::string("list of pairs of quantities"); },
          [&](Curve*) { return std::string("list of pairs of numbers, or text"); },
          [&](WeightedNames*) { return std::string("list of names, or table of names and weights"); },
          [&](Parameters*) { return std::string("table of quantities"); },
          [&](const Shorthand&) { return std::string(word); },
          [&](const Table&) { return std::string("table"); },
          [&](const TableList&) { return std::string("list of tables"); },
      },
      key.target);
}

std::string default_text(const Key& key) {
  if (key.required)
    return key.meaning.role == Role::conductivity ? "needed, or one of the two above" : "needed";
  const std::string value = toml_value(key);
  return value.empty() ? "" : '`' + value + '`';
}

/// The title of each section so far, by its table.
using Sections = std::map<std::string, std::string>;

/// A table of the keys, then a section for each nested table. One like an earlier one only points to it.
std::string reference_section(const std::string& title, const Keys& keys, const std::string& prefix,
                              Sections& earlier) {
  std::string text = "| Key | Value | Default | Meaning |\n| --- | --- | --- | --- |\n";
  std::string nested;
  for (const Key& key : keys) {
    std::string help(key.help);
    for (std::size_t bar = help.find('|'); bar != std::string::npos; bar = help.find('|', bar + 2))
      help.insert(bar, "\\");
    text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, kind_text(key), default_text(key), help);
    const std::string path = prefix + std::string(key.name);
    if (const auto* table = std::get_if<Table>(&key.target))
      nested += reference_section("`[" + path + "]`", table->keys(), path + '.', earlier);
    if (const auto* list = std::get_if<TableList>(&key.target))
      nested += reference_section("`[[" + path + "]]`", list->keys(0), path + '.', earlier);
  }
  const auto [first, is_new] = earlier.emplace(text, title);
  return fmt::format("\n## {}\n\n{}", title, is_new ? text + nested : "As " + first->second + ".\n");
}

std::string shapes_section() {
  std::string text = "\n## Shapes\n\n| Shape | Needs | Also takes | Outline |\n| --- | --- | --- | --- |\n";
  for (const Shape& shape : all_shapes())
    text += fmt::format("| `{}` | {} | {} | {} |\n", shape.name, code_list(shape.needs),
                        code_list(shape.takes), shape.help);
  return text;
}

std::string materials_section() {
  std::string text =
      "\n## Materials\n\nNominal values, from [these sources](parameters.md#materials).\n\n"
      "| Material | MS/m | %IACS | Relative permeability | Source |\n| --- | --- | --- | --- | --- |\n";
  for (const auto& [name, conductivity, permeability, source] : all_alloys())
    text += fmt::format("| {} | {:.3g} | {:.3g} | {} | {} |\n", name, conductivity / 1e6,
                        conductivity / per_cent_iacs,
                        std::isnan(permeability) ? "needed" : fmt::to_string(permeability), source);
  return text;
}

}  // namespace

std::string scenario_reference() {
  ScenarioSpec scenario;
  Quantity range;
  StepRule steps;
  Sections earlier;
  return "# Scenario keys\n\n"
         "Every key of a [scenario](scenario.md). `scripts/update-schema` writes this page from the reader's "
         "own "
         "declarations.\n\n"
         "*Steps* are one number, a list, or [`{from, to, step}`](#from-to-step). A *quantity* is one "
         "number, a\n"
         "range [`{min, max}`](#min-max) that `simulate` draws from and `invert` fits, or steps that make a "
         "grid.\n"
         "One value may stand for a list of one, and an [expression](parameters.md) in quotes for any "
         "number.\n" +
         reference_section("Top level", keys_of(scenario), "", earlier) + shapes_section() +
         materials_section() + reference_section("`{min, max}`", keys_of(range), "", earlier) +
         reference_section("`{from, to, step}`", keys_of(steps), "", earlier);
}

}  // namespace foucault
