// The classes and traits of tours, and the sorting behind stats and convert.
#include <gtest/gtest.h>

#include <set>

#include "common/board/symmetry.hpp"
#include "common/system/text.hpp"
#include "common/tours/analysis/fingerprints.hpp"
#include "common/tours/analysis/tour_sorter.hpp"
#include "common/tours/analysis/traits.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_questions.hpp"

namespace ktour::test {
namespace {

TEST(Analysis, LeastMembersAgreeWithBruteForce) {
  std::mt19937 random(9);
  std::size_t compared = 0;
  for (int round = 0; round < 200; ++round) {
    const Question question = random_question(random);
    if (question.board.usable_count() > 20) continue;
    const auto tours = brute_force_listing(question, Listing::kDirected);
    if (tours.size() > 2000) continue;
    compared += tours.size();
    TourClasses classes(question);
    for (const Listing listing : {Listing::kUndirected, Listing::kDistinct}) {
      std::set<Tour> found;
      for (const Tour& tour : tours) {
        const TourView member = classes.least_member(tour, listing);
        found.emplace(member.begin(), member.end());
      }
      ASSERT_EQ(std::vector(found.begin(), found.end()), brute_force_listing(question, listing))
          << question.key();
    }
  }
  EXPECT_GT(compared, 1000U);
}

TEST(Analysis, NamesTheKindOfSymmetry) {
  const auto kind = [](const char* size, const char* piece, bool closed, std::string_view names) {
    const Question question{parse_board(size), Piece(piece), closed};
    Tour tour;
    for (const auto name : split(names, " ")) tour.push_back(question.board.usable_cell(name, ""));
    return TourTraits(question).symmetry(tour);
  };
  EXPECT_EQ(kind("2x2", "wazir", false, "a1 a2 b2 b1"), SymmetryKind::kMirror);
  EXPECT_EQ(kind("2x2", "wazir", true, "a1 a2 b2 b1"), SymmetryKind::kFull);
  EXPECT_EQ(kind("2x2", "king", true, "a1 b2 a2 b1"), SymmetryKind::kTwoMirrors);
  EXPECT_EQ(kind("3x3", "wazir", false, "a1 a2 a3 b3 b2 b1 c1 c2 c3"), SymmetryKind::kHalfTurn);
  EXPECT_EQ(kind("3x3", "king", true, "a1 a2 a3 b3 c3 c2 c1 b1 b2"), SymmetryKind::kNone);
}

TEST(Analysis, SpillingChangesNothing) {
  std::mt19937 random(10);
  for (const Board& board : {Board(2, 2), Board(1, 300)}) {
    TourSorter sorter(board, 4000);
    Fingerprints fingerprints(2);
    std::map<Tour, std::vector<std::uint64_t>> notes;
    for (std::uint64_t note = 0; note < 2000; ++note) {
      Tour tour(board.cell_count());
      for (std::size_t i = 0; i < 2; ++i)
        tour[random() % 4] = static_cast<Cell>(random() % board.cell_count());
      sorter.add(tour);
      fingerprints.add(tour, note);
      notes[tour].push_back(note);
    }
    auto next = notes.begin();
    sorter.drain([&](TourView tour) {
      return next != notes.end() && std::ranges::equal(tour, next->first) && (++next, true);
    });
    EXPECT_TRUE(next == notes.end());
    std::set<std::vector<std::uint64_t>> groups;
    fingerprints.drain([&](std::span<const Fingerprints::Entry> entries) {
      std::vector<std::uint64_t> group;
      for (const auto& entry : entries) group.push_back(entry.note);
      groups.insert(group);
    });
    EXPECT_EQ(groups.size(), notes.size());
    for (const auto& entry : notes) EXPECT_TRUE(groups.contains(entry.second));
  }
}

}  // namespace
}  // namespace ktour::test
