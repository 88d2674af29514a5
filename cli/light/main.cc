#include "foucault/cli/commands.h"

int main(int argc, char** argv) {
  using namespace foucault::cli;
  const std::vector<CommandGroup> groups{
      {"Describe and simulate an inspection",
       {{"new", "write a starter scenario", new_command},
        {"check", "check a scenario and estimate its job", check_command},
        {"simulate", "solve a scenario and write its signals", in_solver},
        {"fields", "write A, B, J and the loss density for ParaView", in_solver},
        {"merge", "join the shards of a simulation", merge_command}}},
      {"Measure, and bring measurements in",
       {{"import", "turn analyzer exports into signals, and correct them", import_command},
        {"channels", "derive differences, rotations and two-frequency mixes", channels_command},
        {"acquire", "run a scan on an analyzer and a stage", acquire_command},
        {"virtual-bench", "simulate an analyzer and a stage to try acquire on", virtual_bench_command}}},
      {"Look at signals",
       {{"report", "draw signals or a scenario as an HTML page", report_command},
        {"compare", "lay a simulation over a measurement", compare_command},
        {"pulses", "read the peak, zero crossing and decay rate of pulsed traces", pulses_command},
        {"info", "describe a database or a model", info_command}}},
      {"Find and size defects, and qualify an inspection",
       {{"indications", "list the indications of a pull or a raster, and size them by a standard",
         indications_command},
        {"invert", "fit a scenario's unknowns to signals: size a crack, measure a conductivity", in_solver},
        {"pod", "give the probability of detection, from trials or from simulations", pod_command}}},
      {"Use machine learning",
       {{"run", "simulate, train and test a whole study, and report on it", in_solver},
        {"train", "train a model on labelled signals", train_command},
        {"infer", "locate, classify and size the defects in signals", infer_command},
        {"disturb", "write signals with the noise and errors of a bench", disturb_command},
        {"masks", "write each case's defects as a picture, for a network of your own", masks_command}}},
      {"Set up an editor or a shell",
       {{"schema", "print the scenario's keys, for editors", schema_command},
        {"completion", "print the shell's completion script", completion_command}}},
  };
  return dispatch(groups, argc, argv);
}
