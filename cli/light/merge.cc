#include <fmt/core.h>

#include "foucault/cli/commands.h"
#include "foucault/signals/storage/shards.h"

namespace foucault::cli {
namespace {

int run_merge(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  const MergeSummary summary = merge_shards({arguments.operands.begin(), arguments.operands.end()}, output,
                                            arguments.has("allow-missing"));
  fmt::print("{}: {} of {} cases\n", output, summary.cases, summary.cases + summary.missing);
  return 0;
}

}  // namespace

Command merge_command() {
  return {"SHARD...",
          "Joins the files of 'foucault simulate --shard', given in any order, into the file that one run\n"
          "would have written.",
          "foucault merge part-*.h5 -o signals.h5",
          {{"output,o", "FILE", "the signals, as .h5 or .csv", Product::signals},
           {"allow-missing", "", "go on although some shards or cases are missing"}},
          run_merge};
}

}  // namespace foucault::cli
