#include <fmt/core.h>
#include <utility>

#include "foucault/indications/survey_output.h"
#include "foucault/indications/windows.h"
#include "foucault/inverse/output/json.h"
#include "foucault/inverse/output/text.h"
#include "foucault/inverse/sweep.h"
#include "foucault/jobs/jobs.h"

namespace foucault::jobs {
namespace {

struct Inference {
  std::vector<inverse::Answer> answers;
  std::string caveat;
  std::vector<CaseInfo> swept_scans;
  Signals signals;  ///< Only a page needs them.
  std::optional<indications::Survey> survey;
};

Inference answer(const Request& request) {
  if (request.has("sweep") && request.has("indications"))
    throw InputError("give either --sweep or --indications");
  const std::shared_ptr<const inverse::Model> model = request.model(request.operands.at(0));
  Signals signals = import_files(
      measurement_plan(request, {request.operands.begin() + 1, request.operands.end()}), request.progress);
  Inference found{.caveat = model->caveat_for(signals)};
  if (!found.caveat.empty()) request.progress.warn(fmt::format("{}: {}", request.operands[0], found.caveat));
  if (request.has("indications")) {
    found.survey = indications::find_indications(std::move(signals), {}, request.progress);
    indications::Windows windows = cut_windows(*found.survey, model->inputs.x_mm, model->inputs.z_mm);
    found.answers = infer_each(*model, windows);
    found.signals = std::move(windows.signals);
    return found;
  }
  if (request.has("output")) found.signals = signals;
  if (request.has("sweep")) found.swept_scans = signals.cases;
  found.answers =
      request.has("sweep") ? inverse::sweep(*model, std::move(signals)) : model->infer(std::move(signals));
  return found;
}

}  // namespace

Findings infer(const Request& request) {
  const auto found = std::make_shared<const Inference>(answer(request));
  Findings findings{.text =
                        [found, is_sweep = request.has("sweep")] {
                          return is_sweep ? inverse::sweep_text(found->answers, found->swept_scans)
                                 : found->answers.empty() ? "No indication stands above the noise.\n"
                                                          : inverse::answers_text(found->answers);
                        },
                    .json = [found] { return inverse::json_text(found->answers); }};
  if (request.has("output"))
    findings.html = [found] {
      const indications::Survey* survey = found->survey ? &*found->survey : nullptr;
      return indications::answers_page(found->answers, found->signals, survey, found->caveat).html();
    };
  return findings;
}

}  // namespace foucault::jobs
