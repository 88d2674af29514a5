#pragma once

#include <memory>

#include "foucault/fem/core/incident_field.h"
#include "foucault/inspection/problem/inspection.h"

// The mesh is wrapped round a bore, so a solid rod gets one that the field of its bodies hardly reaches. The
// probe's own field stays that of the solid rod.
namespace foucault::solid {

/// 0 for anything but a solid rod. Throws InputError if a body comes too near its axis.
double harmless_bore(const Inspection& inspection);

/// The same bodies and probe at a rod with that bore, whose depths and arcs are measured there.
Inspection hollowed(Inspection rod, double bore);

/// A solid rod's field in those coordinates.
std::shared_ptr<IncidentField> seen_in_hollow(std::shared_ptr<IncidentField> field, const Specimen& hollow);

}  // namespace foucault::solid
