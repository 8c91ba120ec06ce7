#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <numeric>

#include "agent/walk/walker.hpp"
#include "common/tours/write/tour_formatter.hpp"
#include "coordinator/enumerate.hpp"
#include "coordinator/walk/walk_memory.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/process.hpp"
#include "tests/support/random_questions.hpp"

namespace ktour::test {
namespace {

class Walk : public ProgramTest {
 protected:
  ~Walk() override { hwy::SetSupportedTargetsForTest(0); }

  // Calls `use` with the plain and scalar kernels, and with the vector kernel on every target.
  static void for_each_kernel(const std::function<void(WalkSettings)>& use) {
    for (const KernelKind kind : {KernelKind::kPlain, KernelKind::kScalar}) {
      SCOPED_TRACE(kernel_name(kind));
      use({.kernel = kind});
    }
    hwy::SetSupportedTargetsForTest(0);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(hwy::TargetName(target));
      hwy::SetSupportedTargetsForTest(target);
      use({});
    }
    hwy::SetSupportedTargetsForTest(0);
  }

  // Through a descriptor, which spares the wait for the disk.
  std::string listing_of(const Question& question, WalkSettings settings, Listing listing,
                         Result* result = nullptr) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
    const std::string path = "/dev/fd/" + std::to_string(::fileno(file.get()));
    settings.output = ListingSettings{path, listing};
    const Result outcome = enumerate_tours(question, settings);
    if (result != nullptr) *result = outcome;
    return file_contents(path);
  }
};

struct Reference {
  explicit Reference(const Question& question)
      : by_start(question.closed ? 0 : question.board.usable_count()) {
    const MoveGraph graph = question.graph();
    const TourFormatter formatter(question, Format::kText);
    for (const Listing listing : {Listing::kDirected, Listing::kUndirected, Listing::kDistinct}) {
      if (listing == Listing::kDistinct && !question.board.is_flat()) break;
      const auto tours = brute_force_listing(question, listing);
      std::string& file = files.emplace_back(file_header(Format::kText, question, listing));
      for (const Tour& tour : tours) {
        formatter.append(tour, file);
        if (listing == Listing::kDirected && !question.closed) by_start[graph.vertex(tour.front())] += 1;
      }
      file += file_footer(Format::kText, tours.size());
      counts.emplace_back(tours.size());
    }
  }

  void expect_totals(const Result& result) const {
    const Totals& totals = result.totals.value();
    Sums found{totals.directed, totals.undirected};
    if (totals.distinct) found.push_back(*totals.distinct);
    EXPECT_EQ(found, counts);
    EXPECT_EQ(totals.by_start, by_start);
  }

  std::vector<std::string> files;  // by listing
  Sums counts;
  Sums by_start;
};

TEST_F(Walk, EveryKernelAgreesWithBruteForceInCountsAndFiles) {
  std::mt19937 random(2);
  int with_tours = 0;
  for (int round = 0; round < (thorough() ? 1500 : 90) && !HasFailure(); ++round) {
    const Question question = round % 2 == 0 ? random_question(random) : random_general_question(random);
    SCOPED_TRACE(arguments_for(question));
    const Reference reference(question);
    with_tours += reference.counts[0] > 0 ? 1 : 0;
    for_each_kernel([&](WalkSettings settings) {
      settings.symmetry = random() % 3 != 0;
      if (random() % 2 == 0) settings.split_depth = 1 + random() % (random() % 8 == 0 ? 12 : 4);
      settings.run.workers = random() % 6 == 0 ? 3 : 0;
      Result result = enumerate_tours(question, settings);
      reference.expect_totals(result);
      const std::size_t listing = random() % reference.files.size();
      EXPECT_TRUE(listing_of(question, settings, static_cast<Listing>(listing), &result) ==
                  reference.files[listing])
          << listing;
      reference.expect_totals(result);
    });
  }
  EXPECT_GT(with_tours, 10);
}

// Past brute force's reach: full blocks and pages, the highest bit, and symmetric tours.
TEST_F(Walk, TheVectorKernelAgreesWithTheScalarOneOnLargerBoards) {
  const std::vector<Question> questions{
      {Board(5, 6)},
      {Board(6, 6), Piece(), true},
      {Board(6, 6, parse_holes("c3,c4,d3,d4")), Piece(), true, 7},
      {Board(12, 3), Piece(), false, 0},
      {Board(3, 14), Piece(), true},
      {Board(4, 4), Piece("king"), true},
      {Board(8, 8, parse_holes("b2,b3,b6,b7,c2,c7,f2,f7,g2,g3,g6,g7,c3,c6,f3,f6")), Piece("wazir"), false,
       63},
      {Board(2, 32), Piece("wazir")}};
  for (const Question& question : questions) {
    SCOPED_TRACE(arguments_for(question));
    Result expected{question};
    const std::string file =
        listing_of(question, {.kernel = KernelKind::kScalar}, Listing::kDistinct, &expected);
    for_each_kernel([&](const WalkSettings& settings) {
      if (settings.kernel != KernelKind::kSimd) return;
      const Totals totals = enumerate_tours(question, settings).totals.value();
      EXPECT_EQ(totals.directed, expected.totals->directed);
      EXPECT_EQ(totals.distinct, expected.totals->distinct);
      EXPECT_EQ(totals.by_start, expected.totals->by_start);
      EXPECT_TRUE(listing_of(question, settings, Listing::kDistinct) == file);
    });
  }
}

TEST_F(Walk, TheLeastBudgetChangesNoCountAndNoFile) {
  const Question question{Board(5, 7), Piece(), false, 0};
  WalkSettings settings{.run = {.workers = 3}};
  const Totals roomy = enumerate_tours(question, settings).totals.value();
  settings.memory = least_walk_budget(settings);
  const Result tight = enumerate_tours(question, settings);
  EXPECT_EQ(tight.totals.value().directed, roomy.directed);
  EXPECT_EQ(tight.workers, 1);
  settings.memory -= 1 << 20;
  EXPECT_THROW(enumerate_tours(question, settings), LimitError);

  settings.output.emplace();
  settings.memory = least_walk_budget(settings);
  EXPECT_TRUE(listing_of(question, settings, Listing::kDistinct) ==
              listing_of(question, {}, Listing::kDistinct));
}

TEST_F(Walk, TheVectorKernelTakesABoundingBoxOverSixtyFourCells) {
  std::vector<Square> inside(64);
  for (int cell = 0; cell < 64; ++cell) inside[cell] = {1 + cell / 8, 1 + cell % 8};
  const Result ring = enumerate_tours({Board(10, 10, inside), Piece("wazir")}, {});
  EXPECT_EQ(std::get<WalkDetails>(ring.details).kernel, "simd");
  EXPECT_EQ(ring.totals.value().directed, 72);  // each of 36 squares, either way round
  EXPECT_EQ(ring.totals.value().distinct, 5);
}

TEST_F(Walk, ABatchOverItsBudgetIsCutFinerAndLosesNothing) {
  const WalkPlan plan({Board(3, 7), Piece("king"), false, 0}, Reduction::kNone, true);
  const WalkTree tree(plan, true);
  const auto root_at = [&](std::initializer_list<Vertex> squares) {
    Path path;
    for (const Vertex square : squares) path.push(square);
    return Root{path, tree.position_of(path)};
  };
  const auto tours_in = [](const Harvest& harvest) {
    std::uint64_t tours = std::reduce(harvest.bins.begin(), harvest.bins.end());
    for (const TourBatch::Beginning& beginning : harvest.tours.beginnings)
      tours += beginning.end - beginning.first;
    return tours;
  };
  const auto count = [&](KernelKind kernel, bool listing, const Path& prefix) {
    Walker walker(plan, {kernel, listing});
    std::uint64_t tours = 0;
    for (walker.begin(prefix, {}); walker.next_batch();) tours += tours_in(walker.harvest());
    return tours;
  };
  const Root root = root_at({0, 1});
  EXPECT_GT(count(KernelKind::kSimd, false, root.path), 50'000);
  EXPECT_EQ(count(KernelKind::kSimd, true, root.path), count(KernelKind::kSimd, false, root.path));
  Harvest harvest;
  EXPECT_FALSE(make_kernel(plan, {KernelKind::kScalar, true})->search(root, harvest));
}

TEST_F(Walk, TheVectorKernelGivesUpASubtreeThatIsTooWideAndStaysSound) {
  const WalkPlan plan({Board(6, 6), Piece("king"), false, 0}, Reduction::kNone, true);
  const WalkTree tree(plan, true);
  Path path;
  path.push(0);
  Path snake = path;
  for (const Vertex square : {1, 2, 3, 4, 5, 11, 10, 9, 8, 7, 6, 12, 13, 14, 15, 16, 17, 23, 22, 21, 20})
    snake.push(square);
  Harvest expected;
  ASSERT_TRUE(make_kernel(plan, {KernelKind::kScalar})->search({snake, tree.position_of(snake)}, expected));
  for (const bool listing : {false, true}) {
    const auto kernel = make_kernel(plan, {.listing = listing});
    Harvest harvest;
    EXPECT_FALSE(kernel->search({path, tree.position_of(path)}, harvest));
    harvest.clear();
    ASSERT_TRUE(kernel->search({snake, tree.position_of(snake)}, harvest));
    for (const TourBatch::Beginning& beginning : harvest.tours.beginnings) {
      for (std::size_t ending = beginning.first; ending < beginning.end; ++ending)
        ++harvest.bins[harvest.tours.ending(ending).back()];
    }
    EXPECT_EQ(harvest.bins, expected.bins);
  }
}

// With 48 squares left a position has 13 bits for its weight. The count is from OEIS A070030.
TEST_F(Walk, WeightsThatOutgrowTheirWordAreKept) {
  EXPECT_EQ(enumerate_tours({Board(3, 20), Piece(), true}, {}).totals.value().undirected, 1'448'416);
}

TEST_F(Walk, DividingByOrbitsWalksFarFewerClosedTours) {
  const auto walked = [](Reduction reduction) {
    const WalkPlan plan({Board(6, 6), Piece(), true}, reduction, false);
    Walker walker(plan, {});
    std::uint64_t tours = 0;
    for (walker.begin(plan.stem, {}); walker.next_batch();)
      tours += std::reduce(walker.harvest().bins.begin(), walker.harvest().bins.end());
    return tours;
  };
  EXPECT_LT(4 * walked(Reduction::kOrbits), walked(Reduction::kFull));
}

TEST_F(Walk, AKnightOnFourRowsIsNotLeftToCrossTheMiddleTooSoon) {
  const WalkPlan plan({Board(4, 16)}, Reduction::kNone, true);
  const auto is_hopeless = [&](std::initializer_list<std::string_view> names) {
    Path path;
    for (const std::string_view name : names) path.push(plan.question.board.usable_cell(name, ""));
    return DeadEnds(plan).is_hopeless(WalkTree(plan, true).position_of(path));
  };
  EXPECT_TRUE(is_hopeless({"h2"}));
  EXPECT_TRUE(is_hopeless({"h1", "i3", "k2"}));
  EXPECT_FALSE(is_hopeless({"h1", "i3", "j1"}));
  EXPECT_FALSE(TourStream(plan.question, Listing::kDirected).next().empty());
}

// What the agents select and tally must be what the tour-file commands find in the whole listing.
TEST_F(Walk, SelectionsAndStatisticsAreThoseOfTheListing) {
  std::vector<std::array<std::string, 3>> cases{
      {"3x10", "undirected", "reentrant"},
      {"6x6 --closed", "undirected", "quarter-turn"},
      {"3x4 --piece king --closed --start b2", "directed", "left-right"},
      {"3x3 --piece king", "distinct", "symmetric"},
      {"5x5 --start a1", "directed", "half-turn"},
      {"2x4 --piece king", "undirected", "magic"}};
  std::mt19937 random(3);
  while (cases.size() < (thorough() ? 300U : 10U)) {
    const std::string question = arguments_for(random_question(random));
    const std::string kind(listing_name(static_cast<Listing>(random() % 3)));
    cases.push_back({question, kind, std::string(kOnlyNames.at(random() % kOnlyNames.size()))});
  }
  int selections = 0;
  for (const auto& [question, kind, only] : cases) {
    const std::string job =
        fmt::format("ktour enumerate {} --tours {} -j {} --json", question, kind, random() % 3);
    SCOPED_TRACE(fmt::format("{} --only {}", job, only));
    const auto expect_stats = [&](const nlohmann::json& summary, const std::string& file) {
      const auto expected = json_of("ktour stats --json - < " + file);
      ASSERT_GT(summary["stats"].size(), 10);
      for (const auto& [key, value] : summary["stats"].items()) EXPECT_EQ(value, expected[key]) << key;
    };
    const auto whole = json_of(job + " --stats -o all.txt");
    expect_stats(whole, "all.txt");
    expect_stats(json_of(job + " --stats"), "all.txt");
    output_of("ktour convert all.txt -o expected.txt --only " + only);
    const auto written = json_of(fmt::format("{} -o chosen.txt --only {}", job, only));
    const auto tallied = json_of(fmt::format("{} --stats --only {}", job, only));
    EXPECT_TRUE(read("chosen.txt") == read("expected.txt"));
    expect_stats(tallied, "expected.txt");
    for (const auto& summary : {written, tallied}) {
      EXPECT_EQ(summary["counts"], whole["counts"]);
      EXPECT_EQ(summary["selected"], tallied["stats"]["tours"]);
    }
    selections += written["selected"] != "0" ? 1 : 0;
  }
  EXPECT_GT(selections, 2);
}

TEST_F(Walk, ASelectionHasShardsAndCheckpoints) {
  for (const std::string only : {"symmetric", "reentrant"}) {
    const std::string job = "ktour enumerate 3x10 --json --only " + only;
    const auto whole = json_of(job + " -o whole.txt");
    output_of(fmt::format("for i in 0 1 2; do {} --shard $i/3 -o $i.txt > $i.json; done", job));
    EXPECT_EQ(json_of("ktour merge [012].json -o merged.txt --json")["counts"], whole["counts"]);
    EXPECT_TRUE(read("merged.txt") == read("whole.txt"));
    const std::string saving = fmt::format("{} --stats --checkpoint {}", job, only);
    const auto first = json_of(saving);
    const auto again = json_of(saving);
    EXPECT_EQ(again["tasks"], 0);
    EXPECT_EQ(again["stats"], first["stats"]);
    EXPECT_EQ(again["selected"], whole["selected"]);
    expect_refusal("ktour enumerate 3x10 --checkpoint " + only, "another run");
  }
}

}  // namespace
}  // namespace ktour::test
