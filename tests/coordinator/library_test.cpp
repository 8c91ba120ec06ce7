#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <future>
#include <ktour/ktour.hpp>

#include "common/system/version.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_questions.hpp"

namespace ktour::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Squares = std::vector<TourSquare>;

TourQuestion public_form(const Question& question) {
  const Board& board = question.board;
  return {board.rows(),
          board.cols(),
          board.names(board.holes()),
          question.piece.name(),
          question.closed,
          question.start ? board.name(*question.start) : "",
          question.end ? board.name(*question.end) : ""};
}

std::vector<Tour> visited_tours(const Question& question, TourKind kind) {
  std::vector<Tour> tours;
  const auto keep = [&](const Squares& squares) {
    tours.emplace_back();
    for (const TourSquare square : squares)
      tours.back().push_back(question.board.cell({square.col, square.row}));
    return true;
  };
  EXPECT_TRUE(for_each_tour(public_form(question), keep, kind));
  return tours;
}

long faults_of_children() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_minflt;
}

TEST(Library, AgreesWithBruteForce) {
  std::mt19937 random(8);
  int with_tours = 0;
  for (int round = 0; round < 24; ++round) {
    const Question question = random_question(random);
    SCOPED_TRACE(question.key());
    const auto directed = brute_force_listing(question, Listing::kDirected);
    const auto undirected = brute_force_listing(question, Listing::kUndirected);
    EXPECT_TRUE(visited_tours(question, TourKind::kDirected) == directed);
    EXPECT_TRUE(visited_tours(question, TourKind::kUndirected) == undirected);
    EXPECT_TRUE(visited_tours(question, TourKind::kDistinct) ==
                brute_force_listing(question, Listing::kDistinct));
    const TourCounts counts = count_tours(public_form(question), {.by_start = !question.closed});
    EXPECT_EQ(counts.directed, std::to_string(directed.size()));
    EXPECT_EQ(counts.undirected, std::to_string(undirected.size()));
    EXPECT_EQ(counts.by_start.size(), question.closed ? 0 : question.board.usable_count());
    std::map<std::string, int> starts;
    for (const Tour& tour : directed) ++starts[question.board.name(tour.front())];
    for (const auto& [square, count] : counts.by_start) EXPECT_EQ(count, std::to_string(starts[square]));
    with_tours += directed.empty() ? 0 : 1;
  }
  EXPECT_GT(with_tours, 5);
}

TEST(Library, TheVisitorCanStopOrThrow) {
  int calls = 0;
  EXPECT_FALSE(for_each_tour({6, 7}, [&](const Squares& tour) {
    EXPECT_EQ(tour.front().name(), "a1");
    return ++calls < 3;
  }));
  EXPECT_EQ(calls, 3);
  EXPECT_THROW(for_each_tour({5, 5}, [](const Squares&) -> bool { throw std::domain_error("mine"); }),
               std::domain_error);
}

TEST(Library, ForksOnlyWhenAskedAndLeavesTheProcessAlone) {
  const auto handlers = [] {
    std::vector<void (*)(int)> all;
    for (int signal = 1; signal < 32; ++signal) {
      struct sigaction action {};
      ::sigaction(signal, nullptr, &action);
      all.push_back(action.sa_handler);
    }
    return all;
  };
  const auto before = handlers();
  const long faults = faults_of_children();
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const std::string alone = count_tours({6, 6}).directed;
  const long faults_alone = faults_of_children();
  const std::string forked = count_tours({6, 6}, {.workers = 2}).directed;
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(alone, "6637920");
  EXPECT_EQ(forked, alone);
  EXPECT_EQ(faults_alone, faults);
  EXPECT_GT(faults_of_children(), faults);
  EXPECT_TRUE(handlers() == before);
}

TEST(Library, ThreadsCanCountAtOnce) {
  auto open = std::async(std::launch::async, [] { return count_tours({6, 6}).directed; });
  EXPECT_EQ(count_tours({.rows = 6, .cols = 6, .closed = true}).undirected, "9862");
  EXPECT_EQ(open.get(), "6637920");
}

TEST(Library, BadQuestionsThrowWithTheirCause) {
  const auto expect_refused = [](const TourQuestion& question, const CountOptions& options,
                                 const char* cause) {
    EXPECT_THAT([&] { count_tours(question, options); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  };
  expect_refused({}, {}, "board");
  expect_refused({-1, 5}, {}, "board");
  expect_refused({5, 5, {"zz"}}, {}, "'zz'");
  expect_refused({5, 5, {}, "dragon"}, {}, "dragon");
  expect_refused({.rows = 5, .cols = 5, .start = "f9"}, {}, "f9");
  expect_refused({.rows = 6, .cols = 6, .closed = true}, {.by_start = true}, "no start");
  expect_refused({5, 5}, {.workers = -1}, "workers");
  expect_refused({30, 30}, {}, "limit");
  EXPECT_THROW(for_each_tour({9, 9}, [](const Squares&) { return true; }), std::invalid_argument);
}

TEST(Library, NamesItsVersion) { EXPECT_EQ(library_version(), version()); }

}  // namespace
}  // namespace ktour::test
