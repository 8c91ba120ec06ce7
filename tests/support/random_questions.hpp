// Seeded random questions, to try the program on beside the brute force.
#pragma once

#include <random>
#include <string>

#include "common/board/question.hpp"

namespace ktour::test {

// Small enough for brute force; often symmetric, and often with tours.
Question random_question(std::mt19937& random);

// The same, on a graph, a box or a wrapped board, with several leaps, or under constraints.
Question random_general_question(std::mt19937& random);

// The arguments that ask the program this question, for bash.
std::string arguments_for(const Question& question);

}  // namespace ktour::test
