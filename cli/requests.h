#pragma once

#include "foucault/cli/command.h"
#include "foucault/jobs/jobs.h"

// Between a command line and the job that it asks for.
namespace foucault::cli {

/// Each program defines this. foucault hands over to foucault-solver.
const jobs::LabSolver& linked_solver();

jobs::Request request_of(const Arguments& arguments);

/// The value of --output, which must be an HTML file: a slip must not put a page in place of signals.
std::string page_file(const Arguments& arguments);

/// Runs the job, prints its text or with --json its JSON, and writes its page to any --output.
int present(const Arguments& arguments, jobs::Findings (*job)(const jobs::Request&));

void print_findings(const Arguments& arguments, const jobs::Findings& findings);

/// Writes them, and prints what they hold.
void write_derived_signals(const std::string& file, const Signals& signals);

}  // namespace foucault::cli
