#pragma once

#include <string>
#include <vector>

#include "foucault/cli/command.h"
#include "foucault/hardware/import.h"

// The options that say how to read and correct a measurement, for every command that takes them.
namespace foucault::cli {

/// `own`, followed by those options.
std::vector<Option> with_measurement_options(std::vector<Option> own);

/// The plan for these files that the options give. It reads the reference files.
ImportPlan measurement_plan(const Arguments& arguments, const std::vector<std::string>& files,
                            const Progress& progress);

/// The parts of a value such as "a,b", over all uses of the option.
std::vector<std::string> listed_words(const Arguments& arguments, const std::string& name);

/// The numbers of an option whose value has a form such as "FROM:TO:STEP" or "A,B".
std::vector<double> listed_numbers(const Arguments& arguments, const std::string& name,
                                   std::string_view form);

/// The place of an option's value among the allowed words.
std::optional<std::size_t> choice(const Arguments& arguments, const std::string& name,
                                  const std::vector<std::string>& words);

std::optional<double> number_within(const Arguments& arguments, const std::string& name, double low,
                                    double high);

/// Says what was written, with its history.
void print_written_signals(const std::string& file, const Signals& signals);

}  // namespace foucault::cli
