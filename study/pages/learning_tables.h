#pragma once

#include "foucault/report/page.h"
#include "foucault/study/run.h"

// A study's results as tables, with the published figures beside them.
namespace foucault::study {

std::vector<report::KeyFigure> headline_figures(const Study& study);
report::Table single_test_table(const Study& study, const TestSet& singles);
/// Each target's score in validation and on each set of tests.
report::Table score_table(const Study& study);
report::Table estimator_table(const inverse::Training& training);
report::Table variant_table(const Study& study);
report::Table sizing_table(const Study& study);

}  // namespace foucault::study
