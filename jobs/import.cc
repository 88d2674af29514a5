#include <cmath>

#include "foucault/jobs/jobs.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault::jobs {
namespace {

/// For an option that is given once for all files, or once for each.
void describe_files(const Request& request, const std::string& option, std::string CaseInfo::*field,
                    std::vector<LabelledFile>& files) {
  const std::vector<std::string> values = request.all(option);
  if (values.size() > 1 && values.size() != files.size())
    throw InputError("there are {0} files and {1} {2}s; give --{2} once, or once for each file", files.size(),
                     values.size(), option);
  for (std::size_t i = 0; i < files.size() && !values.empty(); ++i)
    files[i].info.*field = values[i % values.size()];
}

std::vector<double> asked_grid(const Request& request) {
  if (!request.has("grid")) return {};
  const std::vector<double> numbers = request.numbers("grid", "FROM:TO:STEP");
  const double steps = (numbers[1] - numbers[0]) / numbers[2];
  if (!(numbers[2] > 0 && steps >= 0 && steps < 1e6))
    throw InputError("--grid must rise, in fewer than a million steps");
  std::vector<double> grid;
  for (int i = 0; i <= steps + 1e-9; ++i)
    grid.push_back(std::round((numbers[0] + i * numbers[2]) * 1e9) / 1e9);
  return grid;
}

}  // namespace

Signals import_inputs(const Request& request) {
  ImportPlan plan = measurement_plan(request, request.operands);
  if (request.has("label-by-folder"))
    for (LabelledFile& entry : plan.files)
      entry.info.label = weakly_canonical(absolute(entry.file).parent_path()).filename().string();
  describe_files(request, "label", &CaseInfo::label, plan.files);
  describe_files(request, "name", &CaseInfo::name, plan.files);
  if (const auto list = request.text("list"))
    for (LabelledFile& entry : read_file_list(*list)) plan.files.push_back(std::move(entry));
  if (const auto output = request.text("output"))
    for (const LabelledFile& entry : plan.files) refuse_to_overwrite(*output, {entry.file});  // a list's too
  plan.x_mm = asked_grid(request);
  return import_files(plan, request.progress);
}

}  // namespace foucault::jobs
