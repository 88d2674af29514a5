#pragma once

#include "foucault/report/page.h"
#include "foucault/signals/signals.h"

namespace foucault::report {

/// The report of a signal file: all of the below, and the set-up if the signals record their scenario.
Page signals_page(const Signals& signals);

/// Adds deviation curves and impedance planes (sweeps for a sweep, C-scans for a raster) of representative
/// cases, channels and frequencies. Their size does not grow with the database.
void add_signal_figures(Page& page, const Signals& signals);

/// Adds those figures as a section, after one on the parameter study if the signals are one.
void add_signal_sections(Page& page, const Signals& signals);

/// Adds the numbers of cases, frequencies, positions and channels as key figures, and the origin.
void add_signal_summary(Page& page, const Signals& signals);

/// Adds the classes, the ranges of the cases' numbers, the history and the scenario.
void add_signal_details(Page& page, const Signals& signals);

}  // namespace foucault::report
