#include "foucault/inspection/study_plan.h"

namespace foucault {

Keys keys_of(StudyPlan& plan) {
  return {
      {"methods", &plan.methods, "The learners to train."},
      {"targets", &plan.targets, "What to predict: `label`, or numbers such as `x_mm`."},
  };
}

}  // namespace foucault
