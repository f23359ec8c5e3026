#pragma once

#include "sim/course/dialogue.h"
#include "sim/course/gradebook.h"

// The course in a terminal.
namespace zksim {

/// Chapters and units, with what is done.
void list_course(const Course& course, const Gradebook& progress, Dialogue& dialogue);

/// Teaches `first` and the units after it, until the learner leaves.
void teach(const Course& course, const Unit& first, Gradebook& progress, Dialogue& dialogue);

/// Lets the learner make moves until the challenge is won. Nothing if they give up.
[[nodiscard]] std::optional<Score> referee(const Scenario& scene, const Challenge& challenge,
                                           Dialogue& dialogue);

}  // namespace zksim
