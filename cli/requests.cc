#include "foucault/cli/requests.h"

#include <fmt/format.h>

#include "foucault/cli/console.h"
#include "foucault/signals/write.h"
#include "foucault/support/error.h"

namespace foucault::cli {

jobs::Request request_of(const Arguments& arguments) {
  return {arguments, console_progress(arguments), linked_solver};
}

std::string page_file(const Arguments& arguments) {
  std::string file = arguments.required("output");
  if (const std::string name = lower_case(file); !name.ends_with(".html") && !name.ends_with(".htm"))
    throw InputError("{}: a report's name must end in .html", file);
  return file;
}

int present(const Arguments& arguments, jobs::Findings (*job)(const jobs::Request&)) {
  const std::string page = arguments.has("output") ? page_file(arguments) : "";
  if (!page.empty()) check_writable(page);
  const jobs::Findings findings = job(request_of(arguments));
  print_findings(arguments, findings);
  if (!page.empty()) write_file(page, findings.html());
  if (!findings.failure.empty()) throw Error("{}", findings.failure);
  return 0;
}

void print_findings(const Arguments& arguments, const jobs::Findings& findings) {
  fmt::print("{}", arguments.has("json") ? findings.json() : findings.text());
}

void write_derived_signals(const std::string& file, const Signals& signals) {
  write_signals(file, signals);
  fmt::print("{}: cases {}, {} {}, positions {}, channels {}\n", file, signals.cases.size(),
             signals.is_over_time() ? "times" : "frequencies", signals.samples().size(), signals.x_mm.size(),
             fmt::join(names_of(signals.channels), " "));
  for (const std::string& step : signals.history) fmt::print("  {}\n", step);
}

}  // namespace foucault::cli
