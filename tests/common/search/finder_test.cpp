#include "common/search/find/finder.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "common/search/find/blocks.hpp"
#include "common/search/find/rectangles.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_questions.hpp"

namespace ktour::test {
namespace {

using ::testing::HasSubstr;

struct Findings {
  FindResult result;
  std::vector<Tour> tours;
};

Findings findings(const Question& question, FindSettings settings = {}) {
  Findings found;
  settings.seconds = 500;
  found.result = find_tours(question, settings,
                            [&](TourView tour) { found.tours.emplace_back(tour.begin(), tour.end()); });
  return found;
}

Question rectangle(int rows, int cols, bool closed = false, const char* start = nullptr) {
  Question question{Board(rows, cols), Piece(), closed};
  if (start != nullptr) question.start = question.board.usable_cell(start, "start");
  return question;
}

// From the definition, sharing nothing with the program's check.
bool is_tour_of(const Question& question, Tour tour) {
  const Board& board = question.board;
  if (question.start && tour.front() != *question.start) return false;
  if (question.end && tour.back() != *question.end) return false;
  for (std::size_t step = question.closed ? 0 : 1; step < tour.size(); ++step) {
    const Cell before = tour[(step + tour.size() - 1) % tour.size()];
    if (!question.piece.joins(board.square(before), board.square(tour[step]))) return false;
  }
  std::ranges::sort(tour);
  return tour == board.usable_cells();
}

void expect_tour(const Question& question, const FindSettings& settings = {}) {
  const Findings found = findings(question, settings);
  ASSERT_EQ(found.result.verdict, FindVerdict::kFound) << question.key();
  EXPECT_TRUE(is_tour_of(question, found.tours.at(0))) << question.key();
}

// Whether a rectangle with a side over 8 has a tour from this start; brute force covers smaller ones.
bool long_rectangle_has_tour(const Question& question) {
  const Board& board = question.board;
  const int narrow = std::min(board.rows(), board.cols());
  const bool odd = board.cell_count() % 2 == 1;
  if (narrow < 3) return false;
  if (question.closed) return !odd && narrow != 4;
  const Square start = board.square(*question.start);
  const int line = board.rows() == 4 ? start.row : start.col;
  if (narrow == 4) return line == 0 || line == 3;
  return !odd || (start.col + start.row) % 2 == 0;
}

TEST(Finder, GivesExactlyTheToursOfBruteForceWhenAskedForMore) {
  std::mt19937 random(7);
  int with_tours = 0;
  for (std::uint64_t round = 0; round < 120; ++round) {
    const Question question = random_question(random);
    const auto expected = brute_force_listing(question, Listing::kDirected);
    with_tours += expected.empty() ? 0 : 1;
    for (const FindMethod method : {FindMethod::kAuto, FindMethod::kWarnsdorff}) {
      Findings found = findings(question, {method, expected.size() + 1, round});
      std::ranges::sort(found.tours);
      ASSERT_TRUE(found.tours == expected) << question.key();
      EXPECT_EQ(found.result.verdict, expected.empty() ? FindVerdict::kNone : FindVerdict::kAllFound);
    }
  }
  EXPECT_GT(with_tours, 30);
}

TEST(Finder, AgreesWithBruteForceFromEveryStartOfSmallRectangles) {
  for (int rows = 1; rows <= 8; ++rows) {
    for (int cols = 1; cols <= 8 && rows * cols <= 25; ++cols) {
      Question question = rectangle(rows, cols);
      std::set<Cell> starts;
      for (const Tour& tour : brute_force_listing(question, Listing::kDirected)) starts.insert(tour.front());
      for (const Cell start : question.board.usable_cells()) {
        question.start = start;
        const FindVerdict expected = starts.contains(start) ? FindVerdict::kFound : FindVerdict::kNone;
        EXPECT_EQ(findings(question).result.verdict, expected) << question.key();
      }
    }
  }
}

TEST(Finder, SettlesASampleOfRectanglesUpTo24x24) {
  std::mt19937 random(24);
  for (std::uint64_t round = 0; round < 3000; ++round) {
    int rows = 1 + static_cast<int>(random() % (round % 2 == 0 ? 24 : 6));
    int cols = 9 + static_cast<int>(random() % 16);
    if (random() % 2 == 0) std::swap(rows, cols);
    Question question = rectangle(rows, cols, random() % 3 == 0);
    question.start = static_cast<Cell>(random() % question.board.cell_count());
    if (long_rectangle_has_tour(question)) {
      expect_tour(question, {FindMethod::kAuto, 1, round});
    } else {
      EXPECT_EQ(findings(question).result.verdict, FindVerdict::kNone) << question.key();
    }
  }
}

TEST(Finder, ToursTheSizesOnWhichPlainWarnsdorffFailsAndLongThinBoards) {
  std::vector<std::pair<int, int>> sizes{{3, 1000}, {1000, 3}, {4, 1000}, {1000, 4}, {5, 999}, {999, 1001}};
  for (const int side : {26, 27, 32, 35, 41, 52, 59, 60, 66, 74, 100}) sizes.emplace_back(side, side);
  std::mt19937 random(26);
  for (const auto& size : sizes) {
    for (int left = size.first * size.second > 100'000 ? 1 : 6; left > 0;) {
      Question question = rectangle(size.first, size.second, random() % 3 == 0);
      question.start = static_cast<Cell>(random() % question.board.cell_count());
      if (!long_rectangle_has_tour(question)) continue;
      expect_tour(question);
      --left;
    }
  }
}

// Without the searches that would cover for it. The hard starts are next to two corners.
TEST(Blocks, BuildThinBoardsFromEveryPossibleStart) {
  Effort effort(1, 500);
  for (int narrow = 3; narrow <= 6; ++narrow) {
    for (int length = 24; length < 32; ++length) {
      Question question = length % 4 < 2 ? rectangle(length, narrow) : rectangle(narrow, length);
      for (const Cell start : question.board.usable_cells()) {
        question.start = start;
        if (rectangle_obstacle(question)) continue;
        ASSERT_TRUE(suits_blocks(question)) << question.key();
        const auto tour = build_from_blocks(question, effort);
        ASSERT_TRUE(tour && is_tour_of(question, *tour)) << question.key();
      }
    }
  }
}

TEST(Finder, KeepsAFixedEndOnLargeBoards) {
  for (const auto& size : {std::pair(60, 60), std::pair(3, 200), std::pair(4, 200)}) {
    Question question = rectangle(size.first, size.second);
    question.end = question.board.usable_cell("z1", "end");
    expect_tour(question);
    question.start = 0;
    expect_tour(question);
  }
}

TEST(Finder, GivesExactlyTheToursOfBruteForceOnShapesAndUnderConstraints) {
  std::mt19937 random(14);
  int with_tours = 0;
  for (int round = 0; round < 150; ++round) {
    const Question question = random_general_question(random);
    const auto expected = brute_force_listing(question, Listing::kDirected);
    if (expected.size() > 500) continue;
    Findings found = findings(
        question, {.method = round % 3 == 0 ? FindMethod::kWarnsdorff : FindMethod::kAuto, .tours = 501});
    std::ranges::sort(found.tours);
    ASSERT_TRUE(found.tours == expected) << arguments_for(question);
    with_tours += expected.empty() ? 0 : 1;
  }
  EXPECT_GT(with_tours, 40);
}

TEST(Finder, SearchesBoardsWithHolesAndOtherPieces) {
  expect_tour({Board(101, 101, {{4, 4}}), Piece(), true});
  expect_tour({Board(4, 100, {{4, 0}, {5, 0}}), Piece(), true});
  for (const char* piece : {"wazir", "king", "zebra", "giraffe"})
    expect_tour({Board(30, 30), Piece(piece), true});
}

TEST(Finder, WarnsdorffAloneGoesAsDeepAsALargeBoard) {
  expect_tour(rectangle(400, 400), {FindMethod::kWarnsdorff});
  expect_tour(rectangle(100, 100, true), {FindMethod::kWarnsdorff});
}

TEST(Finder, GivesTheReasonForANo) {
  const auto reason = [](const Question& question) { return findings(question).result.reason; };
  EXPECT_THAT(reason(rectangle(7, 7, true)), HasSubstr("25 and 24 squares"));
  EXPECT_THAT(reason(rectangle(9999, 9999, false, "a2")), HasSubstr("colour of the corners"));
  EXPECT_THAT(reason(rectangle(4, 1000, true)), HasSubstr("Schwenk"));
  EXPECT_THAT(reason(rectangle(8, 3, true)), HasSubstr("Schwenk"));
  EXPECT_THAT(reason(rectangle(4, 6, false, "c3")), HasSubstr("middle rows"));
  EXPECT_THAT(reason(rectangle(600, 4, false, "b9")), HasSubstr("middle columns"));
  EXPECT_THAT(reason(rectangle(2, 600)), HasSubstr("no sequence of moves"));
  EXPECT_THAT(reason(rectangle(3, 7, false, "d2")), HasSubstr("exhaustive search"));
}

TEST(Finder, GivesReversesOnlyAfterEveryOtherTour) {
  constexpr std::size_t kUndirected = 16;  // closed tours of 3x10: OEIS A070030
  std::set<Tour> cycles;
  for (Tour tour : findings(rectangle(3, 10, true), {FindMethod::kAuto, kUndirected}).tours) {
    cycles.insert(tour);
    std::reverse(tour.begin() + 1, tour.end());
    cycles.insert(tour);
  }
  EXPECT_EQ(cycles.size(), 2 * kUndirected);
}

TEST(Finder, GivesManyDifferentToursOfBoardsBuiltFromBlocks) {
  for (const Question& question : {rectangle(3, 100, true), rectangle(4, 100), rectangle(30, 31)}) {
    const auto tours = findings(question, {FindMethod::kAuto, 200}).tours;
    EXPECT_EQ(std::set<Tour>(tours.begin(), tours.end()).size(), 200U) << question.key();
  }
}

TEST(TourCheck, RejectsEveryKindOfFault) {
  const Question open = rectangle(3, 4);
  const Tour good{0, 7, 2, 3, 10, 5, 6, 1, 8, 9, 4, 11};
  ASSERT_TRUE(answers_question(good, open));
  EXPECT_FALSE(answers_question(TourView(good).first(11), open));
  EXPECT_FALSE(answers_question(Tour{0, 7, 2, 3, 10, 5, 6, 1, 8, 9, 4, 9}, open));    // a square twice
  EXPECT_FALSE(answers_question(Tour{7, 0, 2, 3, 10, 5, 6, 1, 8, 9, 4, 11}, open));   // not a move
  EXPECT_FALSE(answers_question(Tour{0, 7, 2, 3, 10, 5, 6, 1, 8, 9, 4, 12}, open));   // off the board
  EXPECT_FALSE(answers_question(TourView(good).first(11), {Board(3, 4, {{0, 0}})}));  // through a hole
  EXPECT_FALSE(answers_question(good, rectangle(3, 4, true)));
  EXPECT_FALSE(answers_question(good, rectangle(3, 4, false, "a2")));
  EXPECT_FALSE(answers_question(good, {Board(3, 4), Piece(), false, std::nullopt, 9}));
  EXPECT_FALSE(answers_question(good, {Board(3, 4), Piece("king")}));
}

}  // namespace
}  // namespace ktour::test
