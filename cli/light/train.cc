#include <fmt/ranges.h>

#include "foucault/cli/commands.h"
#include "foucault/cli/requests.h"
#include "foucault/inverse/model_file.h"

namespace foucault::cli {
namespace {

int run_train(const Arguments& arguments) {
  const std::filesystem::path output =
      arguments.required(arguments.has("update") && !arguments.has("output") ? "update" : "output");
  check_writable(output);
  const jobs::Trained trained = jobs::train(request_of(arguments));
  inverse::save_model(output, *trained.model);
  print_findings(arguments, trained.findings);
  return 0;
}

}  // namespace

Command train_command() {
  static const std::string method_help =
      fmt::format("one of {} (default: auto)", fmt::join(method_names, ", "));
  return {
      .operands = "SIGNALS...",
      .description =
          "Trains a model on labelled signals, simulated or measured, and scores it on held-out cases.\n"
          "Settings are chosen by cross-validation, and cases of one group never straddle a split.\n"
          "Simulated cases get the noise, wobble and other errors of a careful bench.\n"
          "A simulated database is trained as its scenario's [study] says; options override that.\n"
          "Several files are joined as 'import' joins them, and the first one's [study] counts.",
      .example = "foucault train scans.csv -o model.h5 --method kpca-elm",
      .options = {{"output,o", "MODEL", "the model file to write (with --update, by default that model)",
                   Product::model},
                  {"method", "M", method_help},
                  {"target", "NAME,...",
                   "label, or numbers such as depth_mm (default: the label, place and sizes that vary)"},
                  {"channel", "NAME,...", "learn from these channels (default: all)"},
                  {"component", "C", "both (default), real, imaginary or magnitude"},
                  {"baseline", "B", "what to take out of each scan: auto (default), none, offset or drift"},
                  {"bench", "B",
                   "the errors to allow for: auto (default: careful, for simulated cases), careful or ideal"},
                  {"components", "N", "the number of kernel-PCA components"},
                  {"kernel", "K", "gaussian (default), polynomial, sigmoid or linear"},
                  {"size", "NAME[=CLASS,...]", "fit a straight line from the scans' peaks to this size"},
                  {"set", "KEY=VALUE",
                   "any [study] key of training as TOML, such as effects.noise_ohm=0.002"},
                  {"study", "SCENARIO", "train as this scenario's [study] says"},
                  {"no-study", "", "ignore the [study] that the database holds"},
                  {"update", "MODEL", "teach these cases to an elm or kpca-elm model", Product::model},
                  {"seed", "N", "for splits, noise and starting weights"},
                  {"json", "", "print {method, accuracy, errors, fit_s, ...}"}},
      .run = run_train};
}

}  // namespace foucault::cli
