// npy files through the commands. tests/coordinator/python compares them with NumPy's own.
#include "tests/support/brute_force.hpp"
#include "tests/support/process.hpp"
#include "tests/support/random_questions.hpp"

namespace ktour::test {
namespace {

using Npy = ProgramTest;
constexpr std::size_t kNpyHeaderBytes = 128;

TEST_F(Npy, RowsAreThoseOfBruteForce) {
  std::mt19937 random(17);
  int with_tours = 0;
  for (int round = 0; round < 24; ++round) {
    const Question question = random_question(random);
    SCOPED_TRACE(question.key());
    const Board& board = question.board;
    const auto tours = brute_force_listing(question, Listing::kUndirected);
    std::string rows;
    for (const Tour& tour : tours) {
      for (const Cell cell : tour)
        rows += static_cast<char>((board.rows() - 1 - board.square(cell).row) * board.cols() +
                                  board.square(cell).col);
    }
    output_of("ktour enumerate " + arguments_for(question) + " --tours undirected -o t.npy");
    const std::string file = read("t.npy");
    EXPECT_THAT(file.substr(0, kNpyHeaderBytes),
                ::testing::HasSubstr("(" + std::to_string(tours.size()) + ", " +
                                     std::to_string(board.usable_count()) + ")"));
    EXPECT_TRUE(file.substr(kNpyHeaderBytes) == rows);
    with_tours += tours.empty() ? 0 : 1;
  }
  EXPECT_GT(with_tours, 3);
}

TEST_F(Npy, EveryWayOfWritingGivesTheSameBytes) {
  output_of("ktour enumerate 5x5 -o whole.npy; ktour enumerate 5x5 -o t.txt");
  output_of("ktour convert t.txt -o converted.npy && cmp whole.npy converted.npy");
  output_of("ktour enumerate 5x5 --kernel plain -j 0 --format npy -o plain && cmp whole.npy plain");
  output_of("for i in 0 1 2; do ktour enumerate 5x5 --shard $i/3 -o $i.npy > $i.json; done");
  output_of("ktour merge ?.json -o merged.npy && cmp whole.npy merged.npy");
  output_of("ktour merge ?.json -o merged.txt && cmp t.txt merged.txt");
  output_of(
      "ktour enumerate 5x5 --limit 77 -o a.npy; ktour convert t.txt --index ..77 -o b.npy; cmp a.npy b.npy");
  EXPECT_EQ(json_of("gzip < whole.npy | ktour verify - --board 5x5 --complete --json")["tours"], "1728");
  EXPECT_EQ(
      json_of("ktour enumerate 4x4 -q -o none.npy >&2; ktour verify none.npy --board 4 --json")["tours"],
      "0");
}

TEST_F(Npy, AKilledRunLeavesNoFileAndCarriesOn) {
  const std::string job =
      "ktour enumerate 6x6 --start b2 --kernel scalar -j 1 -o t.npy --checkpoint saved --save-every 0";
  const auto partial = [&] {
    for (const auto& entry : std::filesystem::directory_iterator(folder())) {
      if (entry.path().extension() == ".partial") return entry.path();
    }
    return std::filesystem::path();
  };
  {
    // The limit on a file's size ends the run at the same place every time.
    EXPECT_EQ(run("ulimit -f 1000; " + job).status, 3);
    EXPECT_FALSE(exists("t.npy"));
    EXPECT_THAT(run("ktour verify *.partial --board 6").out, ::testing::HasSubstr("has not finished"));
  }
  output_of("ktour enumerate 6x6 --start b2 -o calm.npy");
  // As if it had been killed just after putting the count in the header.
  output_of("dd if=calm.npy of=" + partial().string() + " bs=128 count=1 conv=notrunc");
  output_of(job + " && cmp t.npy calm.npy");
  output_of(job + " && cmp t.npy calm.npy");
  EXPECT_TRUE(partial().empty());
}

TEST_F(Npy, WhatCannotTakeItsHeaderLastIsRefused) {
  expect_refusal("ktour enumerate 5x5 --format npy -o -", "number of tours");
  expect_refusal("mkfifo pipe.npy; ktour find 5x5 -o pipe.npy", "a pipe");
  expect_refusal("ktour enumerate 5x5 -o t.npy.zst", "compressed");
  EXPECT_FALSE(exists("t.npy.zst"));
}

TEST_F(Npy, ADamagedFileIsNeverValid) {
  const std::string sample = file_contents(data_path("formats-v1/3x4.npy"));
  write("t.npy", sample);
  EXPECT_EQ(json_of("ktour verify t.npy --board 3x4 --tours distinct --complete --json")["tours"], "3");
  expect_refusal("ktour stats t.npy", "--board");
  for (const std::string& damaged :
       {sample.substr(0, 5), sample.substr(0, 60), sample.substr(0, kNpyHeaderBytes),
        sample.substr(0, kNpyHeaderBytes + 24), sample + sample}) {
    write("t.npy", damaged);
    EXPECT_EQ(run("ktour verify t.npy --board 3x4").status, 1) << damaged.size();
  }
}

}  // namespace
}  // namespace ktour::test
