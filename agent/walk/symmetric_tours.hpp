// Burnside's lemma gives the distinct count from the directed count and the tours that some symmetry maps
// onto themselves. Those are rare, and each of their moves forces its images, so a small search of its own
// finds them, and the counting kernels need not keep paths at all.
#pragma once

#include "agent/walk/kernel.hpp"

namespace ktour {

// Both give the number of pairs of a tour and one of the plan's self-maps that keeps its drawing. A tour
// that also stands for its reverse counts twice.
std::uint64_t self_maps_below(const WalkPlan& plan, const Root& root);
std::uint64_t self_maps_of(const WalkPlan& plan, const Steps& tour);

}  // namespace ktour
