#pragma once

#include "foucault/fem/core/field_map.h"
#include "foucault/inspection/problem/inspection.h"
#include "foucault/report/page.h"
#include "foucault/signals/signals.h"

namespace foucault {

/// Where the steel is saturated, and its B-H loop at a point. Nothing if all materials are linear.
void add_steel_figures(report::Page& page, const Inspection& inspection, double probe_x,
                       const FieldMap& fields);

/// The first case's harmonics over their fundamental, if it has both.
void add_harmonic_figure(report::Page& page, const Drive& drive, const Signals& signals);

}  // namespace foucault
