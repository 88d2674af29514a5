#include <array>
#include <span>

#include "foucault/cli/assets.h"
#include "foucault/cli/commands.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault::cli {
namespace {

/// The starters among which one option chooses.
struct StarterKind {
  const char* option;
  const char* help;
  std::span<const assets::Starter> starters;
};

constexpr std::array starter_kinds{
    StarterKind{"job", "start from a common job", assets::job_starters},
    StarterKind{"probe", "start from a kind of probe", assets::probe_starters},
    StarterKind{"geometry", "start from a geometry", assets::geometry_starters}};

const assets::Starter& starter_for(const Arguments& arguments, const std::string& stem) {
  const assets::Starter* asked = nullptr;
  const assets::Starter* named = assets::geometry_starters.data();
  for (const StarterKind& kind : starter_kinds) {
    jobs::Words names;
    for (const assets::Starter& starter : kind.starters) {
      names.push_back(starter.name);
      if (starter.name == stem) named = &starter;
    }
    if (const auto choice = arguments.choice(kind.option, names)) {
      if (asked != nullptr)
        throw InputError("the {} starter is a whole scenario; leave out --{}", asked->name, kind.option);
      asked = &kind.starters[*choice];
    }
  }
  return asked != nullptr ? *asked : *named;
}

int run_new(const Arguments& arguments) {
  const std::filesystem::path name = arguments.operands[0];
  std::filesystem::path file = arguments.text("output").value_or(name);
  if (!file.has_filename()) throw InputError("'{}' is not a file's name", file.string());
  if (file.extension() != ".toml") file += ".toml";
  const std::string stem = name.stem().string();
  const assets::Starter& starter = starter_for(arguments, stem);
  protect_original(file, Product::scenario, arguments.has("force"));  // only now is its name known
  write_file(file, starter.text);
  fmt::print("{0}: the {1} starter, to edit; then try 'foucault check {0}'\n", file.string(), starter.name);
  return 0;
}

}  // namespace

Command new_command() {
  Command command{
      "NAME",
      "Writes a commented starter scenario, NAME.toml. Without an option it takes the starter that is\n"
      "called NAME, or else the planar one.",
      "foucault new condenser --job heat-exchanger",
      {},
      run_new};
  for (const auto& [option, help, starters] : starter_kinds) {
    command.options.push_back({option, "KIND", help});
    command.description += fmt::format("\n\nWith --{}:", option);
    for (const assets::Starter& starter : starters)
      command.description += fmt::format("\n  {:<16}{}", starter.name, starter.summary);
  }
  command.options.insert(command.options.end(), {{"output,o", "FILE", "write this file instead"},
                                                 {"force", "", "replace a file of that name"}});
  return command;
}

}  // namespace foucault::cli
