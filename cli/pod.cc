#include "foucault/cli/commands.h"
#include "foucault/cli/requests.h"

namespace foucault::cli {
namespace {

int run_pod(const Arguments& arguments) { return present(arguments, jobs::pod); }

}  // namespace

Command pod_command() {
  return {.operands = "TABLE|SCENARIO|SIGNALS",
          .description =
              "Gives the sizes a50, a90 and a90/95 at which flaws are found, after MIL-HDBK-1823A.\n"
              "A table holds trials on real flaws: responses, or hits and misses.\n"
              "A scenario, or its simulated signals, gives a model-assisted curve under its [study.effects].",
          .example = "foucault pod trials.csv --size length_mm --response volts --threshold 0.4 -o pod.html",
          .options =
              {{"size", "NAME", "the column of sizes, or the cases' number, such as length_mm"},
               {"size-scale", "log|linear", "the scale on which the fit is a straight line (default: log)"},
               {"response", "COLUMNS", "the table's responses; several columns are repeats"},
               {"threshold", "T", "the response above which a flaw is called"},
               {"floor", "F", "responses up to this are lost in noise"},
               {"ceiling", "C", "responses from this on are saturated"},
               {"response-scale", "linear|log", "likewise for the response (default: linear)"},
               {"hit", "COLUMNS", "the table's hits and misses; several columns are repeats"},
               {"flaw", "COLUMN", "rows that agree in it are repeats (default: id, flaw or flaw_id)"},
               {"decimal", "MARK", "point or comma, where the table's numbers leave it open"},
               {"false-calls", "P", "the share of simulated sound scans that may be called (default: 1%)"},
               {"channel", "NAME", "the channel to read, such as lead-trail (default: the best)"},
               {"frequency", "HZ", "the frequency to read (default: the best)"},
               {"noise", "N", "the instrument's noise in ohms, volts or tesla, in place of the scenario's"},
               {"wobble-mm", "W", "likewise the wobble of the lift-off"},
               {"study", "SCENARIO", "take the effects from this scenario's [study.effects]"},
               {"output,o", "REPORT.html", "draw the curve and its checks", Product::page},
               {"json", "", "print {a50, a90, a90_95, ...}"}},
          .run = run_pod};
}

}  // namespace foucault::cli
