#include "foucault/fem/core/solve_steps.h"

#include <algorithm>
#include <utility>

namespace foucault {
namespace {

constexpr std::string_view solving_stage = "solving";

thread_local SolveSteps* watched_steps = nullptr;

}  // namespace

SolveSteps::SolveSteps(const Progress& progress)
    : progress_(progress), outer_(std::exchange(watched_steps, this)) {}

SolveSteps::~SolveSteps() { watched_steps = outer_; }

void SolveSteps::expect(std::size_t steps) {
  if (watched_steps == nullptr) return;
  watched_steps->expected_ = watched_steps->taken_ + steps;
  watched_steps->progress_.advance(solving_stage, watched_steps->taken_, watched_steps->expected_);
}

void SolveSteps::take() {
  if (watched_steps == nullptr) return;
  const std::size_t taken = ++watched_steps->taken_;
  watched_steps->progress_.advance(solving_stage, taken, std::max(watched_steps->expected_, taken + 1));
}

}  // namespace foucault
