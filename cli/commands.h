#pragma once

#include "foucault/cli/command.h"

// Each command is one file: in solver/ if it solves or fits a model, here if it may, else in light/.
namespace foucault::cli {

Command run_command();
Command train_command();
Command infer_command();
Command simulate_command();
Command fields_command();
Command merge_command();
Command disturb_command();
Command masks_command();
Command import_command();
Command channels_command();
Command pulses_command();
Command compare_command();
Command acquire_command();
Command virtual_bench_command();
Command invert_command();
Command indications_command();
Command pod_command();
Command report_command();
Command new_command();
Command check_command();
Command info_command();
Command schema_command();
Command completion_command();

}  // namespace foucault::cli
