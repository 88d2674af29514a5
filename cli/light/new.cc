#include <algorithm>
#include <span>

#include "foucault/cli/assets.h"
#include "foucault/cli/commands.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault::cli {
namespace {

const assets::Starter* chosen(const Arguments& arguments, const std::string& option,
                              std::span<const assets::Starter> starters) {
  std::vector<std::string> names;
  for (const assets::Starter& starter : starters) names.emplace_back(starter.name);
  const auto asked = arguments.choice(option, {names.begin(), names.end()});
  return asked ? &starters[*asked] : nullptr;
}

const assets::Starter& starter_for(const Arguments& arguments, const std::string& stem) {
  const assets::Starter* geometry = chosen(arguments, "geometry", assets::geometry_starters);
  const assets::Starter* probe = chosen(arguments, "probe", assets::probe_starters);
  if (geometry != nullptr && probe != nullptr)
    throw InputError("each --probe comes with its own geometry; leave out --geometry");
  if (geometry != nullptr || probe != nullptr) return probe != nullptr ? *probe : *geometry;
  for (const auto starters :
       std::array<std::span<const assets::Starter>, 2>{assets::geometry_starters, assets::probe_starters})
    if (const auto named = std::ranges::find(starters, stem, &assets::Starter::name); named != starters.end())
      return *named;
  return assets::geometry_starters.front();
}

int run_new(const Arguments& arguments) {
  const std::filesystem::path name = arguments.operands[0];
  std::filesystem::path file = arguments.text("output").value_or(name);
  if (!file.has_filename()) throw InputError("'{}' is not a file's name", file.string());
  if (file.extension() != ".toml") file += ".toml";
  const assets::Starter& starter = starter_for(arguments, name.stem().string());
  protect_original(file, Product::scenario, arguments.has("force"));  // only now is its name known
  write_file(file, starter.text);
  fmt::print("{0}: the {1} starter, to edit; then try 'foucault check {0}'\n", file.string(), starter.name);
  return 0;
}

}  // namespace

Command new_command() {
  return {
      "NAME",
      "Writes a commented starter scenario, NAME.toml.",
      "foucault new boiler --geometry tube",
      {{"geometry", "KIND", "planar, tube or plate (default: NAME if it is one of these, else planar)"},
       {"probe", "KIND",
        "pencil, cup-core, reflection, cross-wound, bobbin or array (default: NAME if it is one of these)"},
       {"output,o", "FILE", "write this file instead"},
       {"force", "", "replace a file of that name"}},
      run_new};
}

}  // namespace foucault::cli
