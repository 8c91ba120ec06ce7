// The tests' reference: tours and their classes straight from the definitions, sharing no search or symmetry
// code with the program.
#pragma once

#include <vector>

#include "common/board/question.hpp"

namespace ktour::test {

// The tours that a file of this listing holds, in order.
std::vector<Tour> brute_force_listing(const Question& question, Listing listing);

bool is_quick_by_brute_force(const Question& question);

}  // namespace ktour::test
