#include "foucault/fem/section/features/solved_features.h"

namespace foucault::section {
namespace {

/// The features' field leaves out the voltage of such a piece.
bool has_floating_layer(const CoarseMesh& mesh) {
  return std::ranges::any_of(mesh.regions,
                             [](const Region& region) { return region.island >= 0 && region.body < 0; });
}

std::vector<SectionBox> defect_boxes(std::span<const Problem> problems) {
  std::vector<SectionBox> boxes(problems.front().bodies.size() - problems.front().features, no_box);
  for (const Problem& problem : problems)
    for (std::size_t i = 0; i < boxes.size(); ++i)
      boxes[i] = joined(boxes[i], bounding_box(problem.bodies.at(problem.features + i)));
  return boxes;
}

double gap_to(const SectionBody& feature, std::span<const SectionBox> boxes) {
  double gap = infinity;
  for (const SectionBox& box : boxes) gap = std::min(gap, gap_between(bounding_box(feature), box));
  return gap;
}

/// With the features as mere echoes, and without those beyond `reach` of the defects.
Problem with_echoes(Problem problem, std::span<const SectionBox> defects, double reach) {
  const auto features_end = problem.bodies.begin() + problem.features;
  const auto kept_end = std::remove_if(problem.bodies.begin(), features_end, [&](const SectionBody& feature) {
    return gap_to(feature, defects) > reach;
  });
  problem.features = static_cast<int>(kept_end - problem.bodies.begin());
  problem.bodies.erase(kept_end, features_end);
  problem.features_only_echo = true;
  return problem;
}

}  // namespace

SolvedFeatures::SolvedFeatures(Problem features, const Task& task)
    : features_(std::move(features)), scan_(features_.setup.scan), task_(task) {}

bool SolvedFeatures::is_of(const Problem& features, const Task& task) const {
  return task.frequency == task_.frequency && task.accuracy.tolerance == task_.accuracy.tolerance &&
         features == features_;
}

std::size_t SolvedFeatures::unknowns() const {
  std::size_t sum = 0;
  for (const std::optional<FeatureField>& known : fields_)
    sum += known ? known->discretised().space.unknowns() : 0;
  return sum;
}

FeatureField& SolvedFeatures::field(int level) {
  std::optional<FeatureField>& known = fields_.at(level);
  return known ? *known : known.emplace(features_, scan_, task_, level);
}

const Refined& SolvedFeatures::signal(const Judge& judge) {
  if (signal_) return *signal_;
  ComplexRows coarser = field(0).readings(FeatureField::lower);
  for (int level = 0; level < std::ssize(fields_); ++level) {
    const ComplexRows readings = field(level).readings(FeatureField::own);
    const std::size_t size = field(level).discretised().space.unknowns();
    if (const double error = judge.error(coarser, readings); error <= judge.tolerance)
      return signal_.emplace(Refined{{readings}, error, size});
    coarser = readings;
  }
  return signal_.emplace(solve_together({&features_, 1}, scan_, task_, judge));
}

Refined SolvedFeatures::defects(std::span<const Problem> problems, const Task& task, const Judge& judge) {
  const std::vector<SectionBox> boxes = defect_boxes(problems);
  const auto touches = [&](const SectionBody& feature) {
    return std::ranges::any_of(boxes, [&](const SectionBox& box) { return may_touch(feature, box); });
  };
  if (std::ranges::any_of(features_.bodies, touches) ||
      has_floating_layer(field(0).discretised().mesh.coarse))
    return {};

  const double reach = echo_distance(problems.front(), task.frequency, task.accuracy.tolerance);
  const Problem centre = with_echoes(problems.front(), boxes, reach);
  if (centre.setup.specimen.geometry == Geometry::planar &&
      has_floating_layer(make_coarse_mesh(centre, task.plan(centre, scan_, 0))))
    return {};
  const auto at_level = [&](int level) {
    const MeshPlan plan = task.plan(centre, scan_, level);
    const Scene bare = task.scene(centre, scan_, plan);
    const Illumination incident = field(level).added_to(bare.incident, FeatureField::own, boxes);
    std::vector<Scene> scenes;
    for (const Problem& problem : problems)
      scenes.push_back({with_echoes(problem, boxes, reach), bare.network, incident});
    if (level == 0)
      scenes.front().coarser_incident = field(level).added_to(bare.incident, FeatureField::lower, boxes);
    return Scattering(std::move(scenes), scan_, plan);
  };
  return refine(at_level, static_cast<int>(fields_.size()) - 1, judge);
}

SolvedFeatures& KnownFeatures::of(const Problem& features, const Task& task) {
  const auto match =
      std::ranges::find_if(known_, [&](const SolvedFeatures& known) { return known.is_of(features, task); });
  if (match != known_.end()) {
    known_.splice(known_.end(), known_, match);
    return known_.back();
  }
  constexpr std::size_t most_unknowns = 100000;  // some 400 MB
  std::size_t unknowns = 0;
  for (const SolvedFeatures& known : known_) unknowns += known.unknowns();
  while (unknowns > most_unknowns) {
    // A long sweep goes round its frequencies, so of this specimen's the oldest is the next to be needed.
    const auto dropped = known_.front().problem() == features ? std::prev(known_.end()) : known_.begin();
    unknowns -= dropped->unknowns();
    known_.erase(dropped);
  }
  return known_.emplace_back(features, task);
}

}  // namespace foucault::section
