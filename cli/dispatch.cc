#include <unistd.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <sstream>

#include "foucault/cli/command.h"
#include "foucault/cli/interrupt.h"
#include "foucault/support/error.h"
#include "foucault/support/heap.h"
#include "foucault/support/parallel.h"
#include "foucault/support/spelling.h"

namespace foucault::cli {
namespace {

namespace po = boost::program_options;

char** process_arguments = nullptr;

po::options_description describe_options(const Command& command) {
  po::options_description description("Options", 100);
  std::vector<Option> options = command.options;
  if (std::ranges::any_of(options, [](const Option& option) { return option.writes.has_value(); }))
    options.push_back({"force", "", "replace the output even if it is a measurement, or not foucault's own"});
  options.insert(options.end(), {{"threads", "N", "use N threads (default: all cores)"},
                                 {"quiet,q", "", "show no progress"},
                                 {"help,h", "", "show this help"}});
  for (const auto& [name, value, help, writes] : options) {
    if (value.empty())
      description.add_options()(name.c_str(), help.c_str());
    else
      description.add_options()(name.c_str(), po::value<std::string>()->value_name(value), help.c_str());
  }
  return description;
}

Arguments parse_arguments(const po::options_description& description, const std::vector<std::string>& words) {
  Arguments arguments;
  try {
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    for (const po::option& option :
         po::command_line_parser(words).options(description).style(style).run().options) {
      auto& values = option.position_key >= 0 ? arguments.operands : arguments.options[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    }
  } catch (const po::unknown_option& fault) {
    std::vector<std::string> known;
    for (const auto& option : description.options()) known.push_back("--" + option->long_name());
    throw InputError("unknown option '{}'{}", fault.get_option_name(),
                     suggestion(fault.get_option_name(), known));
  } catch (const po::error& fault) {
    throw InputError("{}", fault.what());
  }
  return arguments;
}

void check_operands(std::string_view name, const Command& command, std::size_t given) {
  std::size_t fewest = 0;
  std::size_t most = 0;
  std::istringstream words(command.operands);
  for (std::string word; words >> word;) {
    fewest += word.starts_with('[') ? 0 : 1;
    most += word.find("...") == std::string::npos ? 1 : given + 1;
  }
  if (given < fewest || given > most)
    throw InputError("usage: foucault {} {} [options]\nfor example: {}", name, command.operands,
                     command.example);
}

/// Any other word of the command line may name an input.
void protect_outputs(const Command& command, const Arguments& arguments) {
  const auto values_of = [&](const Option& option) {
    return arguments.all(option.name.substr(0, option.name.find(',')));
  };
  std::vector<std::filesystem::path> inputs(arguments.operands.begin(), arguments.operands.end());
  for (const Option& option : command.options)
    for (const std::string& value : values_of(option))
      if (!option.writes) inputs.emplace_back(value);
  for (const Option& option : command.options)
    for (const std::string& file : values_of(option))
      if (option.writes) protect_original(file, *option.writes, arguments.has("force"), inputs);
}

void print_overview(std::span<const CommandGroup> groups, std::FILE* stream) {
  fmt::print(stream, "foucault simulates eddy-current inspections, learns from them and sizes defects.\n");
  for (const auto& [title, commands] : groups) {
    fmt::print(stream, "\n{}\n", title);
    for (const CommandEntry& entry : commands) fmt::print(stream, "  {:<15}{}\n", entry.name, entry.summary);
  }
  fmt::print(stream,
             "\nTo begin, 'foucault new --help' lists a starter scenario for each common job.\n"
             "'foucault COMMAND --help' shows a command's options, 'foucault --version' the version.\n");
}

const CommandEntry& command_named(std::span<const CommandGroup> groups, const std::string& name) {
  std::vector<std::string> known;
  for (const CommandGroup& group : groups)
    for (const CommandEntry& entry : group.commands) {
      if (entry.name == name) return entry;
      known.emplace_back(entry.name);
    }
  throw InputError("unknown command '{}'{}", name, suggestion(name, known));
}

int run_command(std::span<const CommandGroup> groups, const std::vector<std::string>& words) {
  if (words.empty() || words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_overview(groups, words.empty() ? stderr : stdout);
    return words.empty() ? 2 : 0;
  }
  if (words[0] == "--version") {
    fmt::print("foucault {}\n", FOUCAULT_VERSION);
    return 0;
  }
  const CommandEntry& entry = command_named(groups, words[0]);
  if (entry.describe == in_solver) hand_over_to_solver();
  const Command command = entry.describe();
  const po::options_description description = describe_options(command);
  const Arguments arguments = parse_arguments(description, {words.begin() + 1, words.end()});
  if (arguments.has("help")) {
    std::cout << fmt::format("Usage: foucault {} {} [options]\n\n{}\n\n", entry.name, command.operands,
                             command.description)
              << description << "\nExample:\n  " << command.example << '\n';
    return 0;
  }
  check_operands(entry.name, command, arguments.operands.size());
  protect_outputs(command, arguments);
  set_thread_count(arguments.count("threads").value_or(0));
  return command.run(arguments);
}

}  // namespace

int dispatch(std::span<const CommandGroup> groups, int argc, char** argv) {
  process_arguments = argv;
  std::signal(SIGXFSZ, SIG_IGN);  // a file-size limit is then a failed write, which is reported
  remove_drafts_when_stopped();
  keep_freed_memory();
  try {
    const int code = run_command(groups, {argv + 1, argv + argc});
    if (std::fflush(stdout) != 0) throw Error("cannot write the result: {}", std::strerror(errno));
    return code;
  } catch (const std::bad_alloc&) {
    std::cerr << "foucault: out of memory\n";
    return 1;
  } catch (const std::exception& fault) {
    std::cerr << "foucault: " << fault.what() << '\n';
    return dynamic_cast<const InputError*>(&fault) != nullptr ? 2 : 1;
  }
}

void hand_over_to_solver() {
  const auto solver = std::filesystem::read_symlink("/proc/self/exe").replace_filename("foucault-solver");
  execv(solver.c_str(), process_arguments);
  throw Error("{}: cannot start it: {}", solver.string(), std::strerror(errno));
}

}  // namespace foucault::cli
