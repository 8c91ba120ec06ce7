#include "common/board/symmetry.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/brute_force.hpp"
#include "tests/support/random_questions.hpp"

namespace ktour::test {

TEST(TourClasses, PickTheSameLeastMembersAsBruteForce) {
  std::mt19937 random(1);
  int with_tours = 0;
  for (int round = 0; round < 60; ++round) {
    const Question question = random_question(random);
    TourClasses classes(question);
    const auto directed = brute_force_listing(question, Listing::kDirected);
    with_tours += directed.empty() ? 0 : 1;
    for (const Listing listing : {Listing::kUndirected, Listing::kDistinct}) {
      std::vector<Tour> listed;
      std::size_t members = 0;
      for (const Tour& tour : directed) {
        const TourView least = classes.least_member(tour, listing);
        ASSERT_EQ(Tour(least.begin(), least.end()), classes.members(tour, listing).front()) << question.key();
        if (!classes.is_listed(tour, listing)) continue;
        listed.push_back(tour);
        members += classes.members(tour, listing).size();
      }
      ASSERT_EQ(listed, brute_force_listing(question, listing)) << question.key();
      ASSERT_EQ(members, directed.size()) << question.key();
    }
  }
  EXPECT_GT(with_tours, 10);
}

TEST(TourClasses, CountTheSymmetriesOfADrawing) {
  const Question ring{Board(3, 3, {{1, 1}}), Piece(), true};
  EXPECT_EQ(TourClasses(ring).drawn_symmetries(brute_force_listing(ring, Listing::kDistinct).at(0)), 8);

  // Jelliss, Knight's Tour Notes: 8 of the 112 classes of 5x5 are symmetric.
  const Question open{Board(5, 5)};
  const TourClasses classes(open);
  const auto symmetric = [&](const Tour& tour) { return classes.drawn_symmetries(tour) == 2; };
  EXPECT_EQ(std::ranges::count_if(brute_force_listing(open, Listing::kDistinct), symmetric), 8);
}

}  // namespace ktour::test
