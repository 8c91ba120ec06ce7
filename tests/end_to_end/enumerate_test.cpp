#include "tests/support/process.hpp"

namespace ktour::test {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Enumerate = ProgramTest;

TEST_F(Enumerate, TheMainJobGivesThePublishedCountsAndTheSameFileEveryWay) {
  for (const std::string options : {"", "-j 0", "-j 5 --split-depth 1", "--split-depth 40",
                                    "--kernel scalar --no-symmetry", "--kernel plain --split-depth 2"}) {
    SCOPED_TRACE(options);
    const auto summary = json_of("ktour enumerate 5x5 --json -o all.txt " + options);
    EXPECT_EQ(summary["counts"].dump(), R"({"directed":"1728","distinct":"112","undirected":"864"})");
    EXPECT_EQ(summary["by_start"].size(), 25);
    EXPECT_EQ(summary["by_start"]["a1"], "304");
    EXPECT_EQ(summary["by_start"]["c3"], "64");
    EXPECT_EQ(summary["by_start"]["b2"], "56");
    EXPECT_EQ(summary["by_start"]["a2"], "0");
    EXPECT_THAT(output_of("grep -v '^#' all.txt | sha256sum"),
                StartsWith("4ee06ba73940995738cd5354020fd6942d9cfb38ddc907352f3d9ae84700bd13"));
    EXPECT_THAT(
        output_of("ktour enumerate 5x5 --tours distinct -o - " + options + " | grep -v '^#' | sha256sum"),
        StartsWith("e535222aba46de3ccd3e6376930ece0e4959a38d316334ed481c80cef27d5859"));
  }
  EXPECT_EQ(output_of("ls"), "all.txt\n");
}

TEST_F(Enumerate, TheClassicSplitsHaveATaskForEachFirstSquareOrMove) {
  EXPECT_EQ(json_of("ktour enumerate 5 --no-symmetry --split-depth 1 --json")["tasks"], 25);
  EXPECT_EQ(json_of("ktour enumerate 5 --no-symmetry --split-depth 2 --json")["tasks"], 96);
}

TEST_F(Enumerate, WritesEachFormatPlainOrCompressed) {
  const std::string job = "ktour enumerate 3x4 --tours distinct -o ";
  output_of(job + "t.txt; " + job + "t.csv; " + job + "t.jsonl; " + job + "t.grid");
  EXPECT_EQ(read("t.txt"),
            "# ktour format=1 rows=3 cols=4 piece=knight closed=false tours=distinct\n"
            "a1 c2 a3 b1 d2 b3 c1 a2 c3 d1 b2 d3\na1 c2 a3 b1 d2 b3 c1 d3 b2 d1 c3 a2\na2 c1 d3 b2 d1 c3 b1 "
            "a3 c2 a1 b3 d2\n"
            "# end count=3\n");
  EXPECT_THAT(read("t.csv"),
              StartsWith("start,end,reentrant,symmetries,s1,s2,s3,s4,s5,s6,s7,s8,s9,s10,s11,s12\n"
                         "a1,d3,false,2,a1,c2,a3,b1,d2,b3,c1,a2,c3,d1,b2,d3\n"));
  EXPECT_EQ(json_of("sed -n 2p t.jsonl")["path"][7], "d3");
  EXPECT_THAT(read("t.grid"), StartsWith(" 3  6  9 12\n 8 11  2  5\n 1  4  7 10\n\n 3"));
  for (const std::string format : {"txt", "csv", "jsonl", "grid"}) {
    output_of("f=a." + format +
              "; ktour enumerate 5x6 -j 0 --split-depth 1 -o $f && "
              "ktour enumerate 5x6 -j 3 -o $f.zst && zstd -dc $f.zst | cmp - $f");
  }
  EXPECT_EQ(output_of("ktour enumerate 4x4 -o none.jsonl.zst >/dev/null && zstd -dc none.jsonl.zst"), "");
}

TEST_F(Enumerate, ALimitedRunWritesTheFirstToursAndGivesNoTotal) {
  const auto summary = json_of("ktour enumerate 5x6 --limit 5000 -o part.txt.zst --json");
  EXPECT_EQ(summary["complete"], false);
  EXPECT_FALSE(summary.contains("counts") || summary.contains("by_start"));
  EXPECT_EQ(summary["partial"]["written"], "5000");
  const std::string part = output_of("zstd -dc part.txt.zst");
  EXPECT_THAT(part, HasSubstr("tours=selection\n" + output_of("ktour enumerate 5x6 -o - | sed -n 2,5001p") +
                              "# end count=5000\n"));
  EXPECT_EQ(output_of("ktour enumerate 5x5 --limit 2 --format grid -o - -j 0"),
            output_of("ktour enumerate 5x5 --format grid -o - | sed -n 1,11p"));
  EXPECT_EQ(json_of("ktour enumerate 3x4 --limit 17 -o all.txt --json")["counts"]["directed"], "16");
}

TEST_F(Enumerate, TheChessboardStreamsAtOnceAndStopsWithItsReader) {
  const Outcome outcome = run("ktour enumerate 8x8 -o - | head -n 3");
  EXPECT_EQ(outcome.status, 141);
  EXPECT_THAT(outcome.out, HasSubstr("\na1 b3 a5 b7 c5 a4 b2 c4"));
  EXPECT_THAT(outcome.err, EndsWith("'ktour count' gives the number of tours without walking them\n"));
}

TEST_F(Enumerate, SaysWhyThereIsNoTour) {
  EXPECT_THAT(output_of("ktour enumerate 7x7 --closed"), HasSubstr("25 and 24 squares"));
  EXPECT_THAT(output_of("ktour enumerate 7x7 --start a2"), HasSubstr("a2 is not"));
  EXPECT_THAT(output_of("ktour enumerate 8x8 --closed --holes b3,b1"), HasSubstr("colour"));
  EXPECT_THAT(output_of("ktour enumerate 8x8 --closed --holes b3,b2"), HasSubstr("a1 has only one move"));
  EXPECT_EQ(json_of("ktour enumerate 7x7 --start a2 --json")["counts"]["directed"], "0");
}

TEST_F(Enumerate, ADryRunEstimatesAndWritesNothing) {
  const auto plan = json_of("ktour enumerate 6x6 --dry-run --json -o big.txt");
  EXPECT_FALSE(exists("big.txt") || plan.contains("counts"));
  EXPECT_NEAR(plan["estimate"]["directed"].get<double>() / 6'637'920, 1, 0.25);
  EXPECT_NEAR(plan["estimate"]["file_bytes"].get<double>() / (6'637'920.0 * 108), 1, 0.25);
}

TEST_F(Enumerate, WritesThroughPipesAndLinks) {
  output_of("mkfifo pipe; cat pipe > copy & ktour enumerate 3x4 -o pipe; wait; test -p pipe");
  output_of("echo old > real; ln -s real link; ktour enumerate 3x4 -o link; test -L link");
  EXPECT_THAT(read("copy"), EndsWith("# end count=16\n"));
  EXPECT_EQ(read("real"), read("copy"));
}

TEST_F(Enumerate, RefusesBadInputInOneLine) {
  write("binary", std::string("\x7f"
                              "ELF\0\1",
                              6));
  write("letters", "..\n.x\n");
  const std::vector<std::pair<std::string, std::string>> cases{{"0x5", "at least one row"},
                                                               {"5x", "not a board size"},
                                                               {"-3", "not a board size"},
                                                               {"99999999999x2", "too large"},
                                                               {"9x9", "81 squares"},
                                                               {"", "no board"},
                                                               {"5 --start f1", "off the board"},
                                                               {"5 --holes a1 --start A1", "is a hole"},
                                                               {"5 --holes z9", "z9 is off"},
                                                               {"5 -j -1", "--workers"},
                                                               {"5 -j 100000", "--workers"},
                                                               {"5 --split-depth 0", "--split-depth"},
                                                               {"5 --piece dragon", "unknown piece"},
                                                               {"5 --piece 0,0", "does not move"},
                                                               {"5 -o no/such/file", "No such file"},
                                                               {"5 -o .", "folder"},
                                                               {"--mask binary", "binary"},
                                                               {"--mask letters", "line 2, column 2"},
                                                               {"--mask none", "No such file"},
                                                               {"6 --closed --end a1", "no end"},
                                                               {"5 --start a1 --end a1", "--closed"},
                                                               {"5 --clsoed", "did you mean --closed"},
                                                               {"5 --shard 4/4", "--shard"},
                                                               {"5 --tours some -o x", "choose directed"},
                                                               {"5 --limit 3", "-o"},
                                                               {"5 --checkpoint c -o -", "regular file"},
                                                               {"8x8 -o huge.txt", "--force"}};
  for (const auto& [arguments, cause] : cases) expect_refusal("ktour enumerate " + arguments, cause);
  expect_refusal("ktour enumrate 5", "did you mean enumerate");
  EXPECT_EQ(output_of("ls"), "binary\nletters\n");
}

}  // namespace ktour::test
