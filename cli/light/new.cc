#include <algorithm>

#include "foucault/cli/assets.h"
#include "foucault/cli/commands.h"
#include "foucault/inspection/problem/setup.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault::cli {
namespace {

int run_new(const Arguments& arguments) {
  const std::filesystem::path name = arguments.operands[0];
  std::filesystem::path file = arguments.text("output").value_or(name);
  if (!file.has_filename()) throw InputError("'{}' is not a file's name", file.string());
  if (file.extension() != ".toml") file += ".toml";
  const auto* geometry = std::ranges::find(geometry_names, name.stem().string());
  if (const auto asked = arguments.choice("geometry", {geometry_names.begin(), geometry_names.end()}))
    geometry = &geometry_names.at(*asked);
  if (geometry == geometry_names.end()) geometry = geometry_names.begin();
  protect_original(file, Product::scenario, arguments.has("force"));  // only now is its name known
  write_file(file, assets::starters.at(geometry - geometry_names.begin()));
  fmt::print("{0}: a {1} scenario to edit; then try 'foucault check {0}'\n", file.string(), *geometry);
  return 0;
}

}  // namespace

Command new_command() {
  return {"NAME",
          "Writes a commented starter scenario, NAME.toml.",
          "foucault new boiler --geometry tube",
          {{"geometry", "KIND", "planar, tube or plate (default: NAME if it is one of these, else planar)"},
           {"output,o", "FILE", "write this file instead"},
           {"force", "", "replace a file of that name"}},
          run_new};
}

}  // namespace foucault::cli
