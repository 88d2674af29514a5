#include "foucault/fem/solid/groups.h"

#include <boost/pending/disjoint_sets.hpp>
#include <map>

#include "foucault/fem/solid/geometry/piece.h"
#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault::solid {
namespace {

/// How much of their signals two bodies may owe to each other, at most.
class Coupling {
 public:
  explicit Coupling(const Setup& setup) : specimen_(setup.specimen) {
    PlanBox parts;
    for (const ProbePiece& piece : pieces_of(setup)) {
      const double reach =
          piece.kind == ProbePiece::Kind::sensor ? 0 : std::max(piece.half_sizes()[0], piece.half_sizes()[2]);
      for (const double side : {-1, 1}) parts.enclose(Point(piece.place.x, piece.place.z) + side * reach);
    }
    probe_span_ = length(parts.high - parts.low) + 2 * setup.probe.lift_off;
  }

  /// With `is_felt`, for what `other` changes in the signal of `one` alone, however faint that is.
  [[nodiscard]] double between(const Body& one, const Body& other, bool is_felt) const {
    const double girth = 2 * pi * specimen_.tube_inner_radius;
    double worst = 0;
    for (const Piece& own : pieces_of(one, specimen_))
      for (Piece others : pieces_of(other, specimen_)) {
        const Point apart = others.footprint.origin - own.footprint.origin;
        if (girth > 0) others = moved_across(others, std::remainder(apart.imag(), girth) - apart.imag());
        const double gap = gap_between(own.footprint, others.footprint);
        // A bobbin drives all round the tube at once.
        const double along_scan =
            girth > 0 ? std::max(own.footprint.box().low.real() - others.footprint.box().high.real(),
                                 others.footprint.box().low.real() - own.footprint.box().high.real())
                      : gap;
        const double shared_drive = std::pow(probe_span_ / std::max(along_scan, probe_span_), 2);
        // A dipole in a thin sheet is the slowest to fade.
        const double sizes =
            reach_of(others) * (is_felt ? std::max(reach_of(own), reach_of(others)) : reach_of(own));
        worst = std::max(worst, 2 * shared_drive * sizes / (gap * gap));
      }
    return worst;
  }

 private:
  [[nodiscard]] double reach_of(const Piece& piece) const {
    return piece.is_endless ? probe_span_ : piece.size;
  }

  const Specimen& specimen_;
  double probe_span_;
};

}  // namespace

Inspection Group::of(const Inspection& inspection) const {
  Inspection part{inspection.setup};
  part.setup.specimen.features.clear();
  for (const std::size_t i : features)
    part.setup.specimen.features.push_back(inspection.setup.specimen.features[i]);
  for (const std::size_t i : defects) part.defects.push_back(inspection.defects[i]);
  return part;
}

std::vector<Group> independent_groups(const Inspection& inspection, double neglected) {
  const std::vector<Feature>& features = inspection.setup.specimen.features;
  const bool are_defects = !inspection.defects.empty();
  const std::size_t count = are_defects ? inspection.defects.size() : features.size();
  const auto body = [&](std::size_t i) -> const Body& {
    return are_defects ? inspection.defects[i] : features[i].body;
  };
  const Coupling coupling(inspection.setup);
  boost::disjoint_sets_with_storage<> sets(count);
  for (std::size_t i = 0; i < count; ++i)
    for (std::size_t j = 0; j < i; ++j)
      if (coupling.between(body(i), body(j), false) > neglected) sets.union_set(i, j);

  std::map<std::size_t, Group> by_set;
  for (std::size_t i = 0; i < count; ++i)
    (by_set[sets.find_set(i)].*(are_defects ? &Group::defects : &Group::features)).push_back(i);
  std::vector<Group> groups;
  for (const auto& entry : by_set) {
    Group& group = groups.emplace_back(entry.second);
    for (std::size_t k = 0; k < features.size(); ++k)
      if (std::ranges::any_of(group.defects, [&](std::size_t i) {
            return coupling.between(body(i), features[k].body, true) > neglected;
          }))
        group.features.push_back(k);
  }
  return groups;
}

}  // namespace foucault::solid
