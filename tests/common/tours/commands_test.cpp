// verify, stats, convert and draw as users run them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "common/board/symmetry.hpp"
#include "common/system/text.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/process.hpp"
#include "tests/support/random_questions.hpp"

namespace ktour::test {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class TourFiles : public ProgramTest {
 protected:
  void enumerate(const std::string& arguments) const { output_of("ktour enumerate -j0 -q " + arguments); }

  void expect_invalid(const std::string& command_line, const std::string& fault) const {
    const Outcome outcome = run(command_line);
    EXPECT_EQ(outcome.status, 1) << command_line << '\n' << outcome.err;
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(fault)) << command_line;
  }

  // The tours that convert gives, joined by " | ".
  std::string tours_of(const std::string& arguments) const {
    const std::string text = output_of("ktour convert " + arguments + " | sed '/^#/d'");
    return fmt::to_string(fmt::join(split(trimmed(text), "\n"), " | "));
  }

  std::size_t occurrences(const std::string& file, const std::string& part) const {
    const std::string text = read(file);
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
  }
};

TEST_F(TourFiles, EverySampleFormGetsItsVerdictAndItsTours) {
  const std::string table = file_contents(data_path("tour-forms/expected.tsv"));
  int rows = 0;
  for (const auto line : split(table, "\n")) {
    const auto fields = split(line, "\t");
    if (line.empty() || fields[0] == "file") continue;
    ++rows;
    const std::string path = "'" + data_path("tour-forms/" + std::string(fields[0])) + "'";
    if (fields[1].starts_with("invalid: ")) {
      expect_invalid("ktour verify " + path, std::string(fields[1].substr(9)));
      continue;
    }
    const json verdict = json_of("ktour verify --json " + path);
    EXPECT_EQ(verdict["valid"], true) << path;
    EXPECT_EQ(verdict["closed"], fields[1] == "valid closed") << path;
    EXPECT_EQ(tours_of("- < " + path), fields[2]) << path;
  }
  EXPECT_EQ(rows, 22);
}

TEST_F(TourFiles, FilesOfVersionOneAreStillReadAndWritten) {
  const std::string folder = "'" + data_path("formats-v1") + "'/";
  const std::string tours = tours_of(folder + "3x4.txt");
  EXPECT_THAT(tours, ::testing::StartsWith("a1 c2 a3 b1 d2 b3 c1 a2 c3 d1 b2 d3 | "));
  for (const std::string name : {"3x4.txt", "3x4.csv", "3x4.jsonl", "3x4.grid", "3x4.txt.zst"}) {
    EXPECT_EQ(tours_of(folder + name), tours) << name;
    EXPECT_EQ(
        json_of(fmt::format("ktour verify --json --complete --tours distinct {}{}", folder, name))["tours"],
        "3");
    output_of(fmt::format("ktour convert {0}3x4.txt -o {1} && cmp <(zstdcat -f {1}) <(zstdcat -f {0}{1})",
                          folder, name));
  }
  EXPECT_EQ(json_of("ktour verify --json --complete " + folder + "ring.txt")["holes"], json({"b2"}));
}

TEST_F(TourFiles, VerifyHoldsATextFileToItsHeader) {
  enumerate("5x5 -o all.txt");
  enumerate("5x5 --start a1 -o a1.txt");
  EXPECT_THAT(output_of("ktour verify all.txt"), HasSubstr("valid: 1,728 tours, 0 re-entrant"));
  expect_invalid("sed '2{h;d};3G' all.txt | ktour verify -",
                 "line 3: the tour sorts before the one on line 2");
  expect_invalid("sed '2h;900G' all.txt | ktour verify -", "line 901 repeats line 2");
  expect_invalid("sed 5d all.txt | ktour verify -", "counts '1728' tours, but the file has 1727");
  expect_invalid("sed 1s/=directed/=undirected/ all.txt | ktour verify -", "not the least of its class");
  expect_invalid("sed 1s/=directed/=distinct/ a1.txt | ktour verify -", "not the least of its class");
  expect_invalid("sed 1s/start=a1/start=e5/ a1.txt | ktour verify -",
                 "line 2: the tour starts on a1, not on e5");
  expect_invalid("sed '1s/$/ end=e5/' a1.txt | ktour verify -", "not on e5");
  expect_invalid("sed 1s/closed=false/closed=true/ all.txt | ktour verify -",
                 "line 2: the tour is not closed");
  expect_invalid("(cat all.txt; sed -n 2p all.txt) | ktour verify -", "more after the closing line");
  expect_refusal("ktour verify all.txt --board 5x6", "the options give another board");
  const Outcome cut = run("head -9 all.txt | ktour verify - --json");
  EXPECT_EQ(cut.json()["valid"], false);
  EXPECT_EQ(cut.json()["line"], 9);
  EXPECT_THAT(cut.json()["error"].get<std::string>(), HasSubstr("cut short"));
}

TEST_F(TourFiles, VerifyFindsTheFirstRepeatInAnyOrder) {
  enumerate("5x5 -o all.txt");
  output_of("sed '/^#/d' all.txt | tac > back.txt");
  EXPECT_EQ(json_of("ktour verify back.txt --complete --json")["complete"], true);
  expect_invalid("(sed '7h;1000G' back.txt; echo a1 a2) | ktour verify -", "line 1001 repeats line 7");
  expect_invalid("ktour verify back.txt --tours undirected", "up to reversal");
  write("turned.txt", "a1 b3 c1 a2 c3 b1 a3 c2 a1\nb3 c1 a2 c3 b1 a3 c2 a1 b3\n");
  expect_invalid("ktour verify turned.txt --holes b2", "line 2 repeats line 1");
  EXPECT_EQ(json_of("ktour verify turned.txt --holes b2 --open --json")["reentrant"], "2");
}

TEST_F(TourFiles, CompleteProvesAListingWhole) {
  enumerate("5x5 -o all.txt");
  enumerate("5x6 --closed --tours distinct -o closed.csv");
  EXPECT_THAT(output_of("ktour verify all.txt --complete"),
              HasSubstr("complete: a fresh count also gives 1,728 directed"));
  expect_invalid("sed '5d;s/count=1728/count=1727/' all.txt | ktour verify - --complete",
                 "it has 1,727 tours, and there are 1,728");
  output_of("ktour verify closed.csv --closed --tours distinct --complete");
  expect_invalid("sed 2d closed.csv | ktour verify - --closed --tours distinct --complete",
                 "it has 2 tours, and there are 3");
  expect_invalid("ktour verify all.txt --closed", "line 2: the tour is not closed");
  output_of("ktour convert all.txt --start a1 | ktour verify - --start a1 --complete");
}

TEST_F(TourFiles, JunkAndEndlessInputAreRefused) {
  expect_refusal("ktour verify /dev/null", "it is empty");
  expect_refusal("ktour verify missing.txt", "cannot read 'missing.txt'");
  expect_refusal("ktour stats /dev/zero", "binary file");
  expect_refusal("ktour verify <(yes a1 | tr '\\n' ' ' | head -c 40M | zstd -q1)",
                 "line 1 is longer than the limit");
  expect_refusal("ktour verify <(yes '')", "lines in a row have no tour");
  expect_refusal("echo a1 zz9999999 | ktour draw -", "too large");
}

// The figures are from G. P. Jelliss, Knight's Tour Notes.
TEST_F(TourFiles, StatsAgreeWithThePublishedClasses) {
  enumerate("5x5 -o open.txt");
  const json open = json_of("ktour stats open.txt --json");
  EXPECT_EQ(open["tours"], "1728");
  EXPECT_EQ(open["distinct"], "112");
  EXPECT_EQ(open["reentrant"], "0");
  EXPECT_EQ(open["by_symmetries"], json({{"1", "104"}, {"2", "8"}}));
  EXPECT_EQ(open["by_separation"], json({{"0,2", "14"},
                                         {"0,4", "30"},
                                         {"1,1", "8"},
                                         {"1,3", "14"},
                                         {"2,2", "8"},
                                         {"2,4", "14"},
                                         {"3,3", "6"},
                                         {"4,4", "18"}}));
  EXPECT_EQ(open["by_start"]["a1"], "304");
  EXPECT_EQ(open["by_end"]["a2"], "0");
  EXPECT_EQ(open["by_direction"]["1,2"], std::to_string(1728 * 24 / 8));
  EXPECT_EQ(open["by_move"]["a1-b3"].get<std::string>() + "\n", output_of("grep -cE 'a1 b3|b3 a1' open.txt"));
  EXPECT_THAT(output_of("ktour stats open.txt"), ::testing::ContainsRegex("half turn .2. +64 +8\n"));

  enumerate("6x6 --closed --tours distinct -o closed.txt");
  const json closed =
      json_of("ktour convert closed.txt --tours directed --format grid | ktour stats - --closed --json");
  EXPECT_EQ(closed["tours"], "19724");
  EXPECT_EQ(closed["distinct"], "1245");
  EXPECT_EQ(closed["by_symmetry_kind"], json({{"none", "1223"}, {"half turn", "17"}, {"quarter turn", "5"}}));
}

// William Beverley's tour of 1848 is magic in its rows and columns; the king's tour is in its diagonals too.
TEST_F(TourFiles, MagicToursAreFound) {
  write(
      "beverley.txt",
      "1 30 47 52 5 28 43 54\n48 51 2 29 44 53 6 27\n31 46 49 4 25 8 55 42\n50 3 32 45 56 41 26 7\n"
      "33 62 15 20 9 24 39 58\n16 19 34 61 40 57 10 23\n63 14 17 36 21 12 59 38\n18 35 64 13 60 37 22 11\n");
  write(
      "king.txt",
      "61 62 63 64 1 2 3 4\n60 11 58 57 8 7 54 5\n12 59 10 9 56 55 6 53\n13 14 15 16 49 50 51 52\n"
      "20 19 18 17 48 47 46 45\n21 38 23 24 41 42 27 44\n37 22 39 40 25 26 43 28\n36 35 34 33 32 31 30 29\n");
  const json beverley =
      json_of("ktour convert beverley.txt --tours directed --only magic | ktour stats - --json");
  EXPECT_EQ(beverley["magic"], "16");
  EXPECT_EQ(beverley["diagonally_magic"], "0");
  EXPECT_EQ(json_of("ktour stats king.txt --piece king --json")["diagonally_magic"], "1");
  output_of("ktour convert king.txt --piece king --closed --start c3 -o turned.txt");
  EXPECT_EQ(json_of("ktour stats turned.txt --json")["diagonally_magic"], "1");
  EXPECT_EQ(json_of("ktour stats turned.txt --open --json")["magic"], "0");
}

TEST_F(TourFiles, MagicAgreesWithPlainSums) {
  std::size_t total = 0;
  for (const Board& board :
       {Board(2, 4), Board(3, 3), Board(3, 3, {{0, 0}}), Board(3, 3, {{1, 1}}), Board(3, 3, {{0, 1}})}) {
    const Question question{board, Piece("king")};
    const auto magic =
        std::ranges::count_if(brute_force_listing(question, Listing::kDirected), [&](const Tour& tour) {
          std::vector<std::size_t> rows(board.rows());
          std::vector<std::size_t> columns(board.cols());
          for (std::size_t step = 0; step < tour.size(); ++step) {
            rows[board.square(tour[step]).row] += step + 1;
            columns[board.square(tour[step]).col] += step + 1;
          }
          return std::ranges::min(rows) == std::ranges::max(rows) &&
                 std::ranges::min(columns) == std::ranges::max(columns);
        });
    total += magic;
    enumerate(arguments_for(question) + " -o all.txt");
    EXPECT_EQ(json_of("ktour stats all.txt --json")["magic"], std::to_string(magic)) << question.key();
  }
  EXPECT_GT(total, 0U);
}

TEST_F(TourFiles, ConvertGivesTheBytesThatEnumerateWrites) {
  for (const std::string question :
       {"5x5", "5x5 --start a1 --end e5", "5x6 --closed --start c3", "3x3 --piece king --holes a2"}) {
    for (const char* listing : {"directed", "undirected", "distinct"})
      enumerate(fmt::format("{0} --tours {1} -o {1}.txt", question, listing));
    output_of(
        "for from in directed undirected distinct; do for to in directed undirected distinct; do "
        "ktour convert $from.txt --tours $to | cmp - $to.txt || exit; done; done");
  }
  enumerate("5x6 --closed -o a1.txt");
  enumerate("5x6 --closed --start c3 --tours distinct -o c3.txt");
  output_of("ktour convert a1.txt --start c3 --tours distinct | cmp - c3.txt");
}

TEST_F(TourFiles, ToursSurviveEveryFormat) {
  enumerate("4x5 -o first.txt");
  output_of(
      "ktour convert first.txt -o a.csv.zst && ktour convert a.csv.zst -o b.jsonl && ktour convert b.jsonl "
      "-o c.grid");
  EXPECT_EQ(tours_of("c.grid"), tours_of("first.txt"));
  EXPECT_THAT(output_of("ktour convert c.grid"), HasSubstr("tours=selection"));
  for (const char* board : {"3x1000", "1000x3", "120x120"}) {
    output_of(
        fmt::format("ktour find {} -o big.txt && for format in csv jsonl grid; do "
                    "ktour convert big.txt --format $format | ktour convert - | cmp - big.txt || exit; done",
                    board));
  }
}

TEST_F(TourFiles, EveryCommandWritesRealGzip) {
  enumerate("5x6 -o all.txt");
  output_of("ktour enumerate 5x6 -j2 -o all.txt.gz && gzip -dc all.txt.gz | cmp - all.txt");
  output_of(
      "ktour convert all.txt.gz -o copy.csv.gz && gzip -dc copy.csv.gz | cmp - <(ktour convert all.txt "
      "--format csv)");
  output_of(
      "for i in 0 1; do ktour enumerate 5x6 --shard $i/2 -o p$i.gz > s$i.json; done; "
      "ktour merge s?.json -o merged.gz && gzip -dc merged.gz | cmp - all.txt");
  EXPECT_THAT(output_of("ktour find 8x8 -o one.gz && gzip -dc one.gz"), HasSubstr("# end count=1"));
  EXPECT_THAT(output_of("ktour enumerate 5x5 --limit 7 -o few.gz && gzip -dc few.gz"), HasSubstr("count=7"));
  EXPECT_EQ(output_of("ktour enumerate 4x4 -o none.jsonl.gz >/dev/null && gzip -dc none.jsonl.gz"), "");
  expect_invalid("head -c 9000 all.txt.gz | ktour verify -", "cut short");
  expect_refusal("cat all.txt.gz all.txt | ktour verify -", "followed by something else");
}

TEST_F(TourFiles, ACheckpointFinishesAFileAsItWasBegun) {
  const std::string job = "ktour enumerate 5x6 --checkpoint saved -o ";
  enumerate("5x6 -o all.txt");
  output_of(job + "t.gz && " + job + "t.gz && gzip -dc t.gz | cmp - all.txt");
  // Such is what version 0.1 left under a .gz name.
  output_of("rm -r saved && " + job + "plain.txt && mv plain.txt plain.gz");
  EXPECT_THAT(run(job + "plain.gz").err, HasSubstr("begun without compression"));
  EXPECT_EQ(read("plain.gz"), read("all.txt"));
}

TEST_F(TourFiles, AnExtensionThatPromisesAnotherFormatGetsAWarning) {
  EXPECT_THAT(run("ktour enumerate 3x4 -o t.json").err, HasSubstr("not be what .json promises"));
  EXPECT_THAT(run("ktour convert t.json -o t.csv.xz").err, HasSubstr("not be what .xz promises"));
  EXPECT_THAT(run("ktour find 5x5 -o t.SVG.gz").err, HasSubstr("not be what .svg promises"));
  EXPECT_EQ(run("ktour convert t.json -o t.tours").err, "");
}

TEST_F(TourFiles, OnlyTakesEachMotion) {
  const auto count = [&](const std::string& kind) {
    return json_of("ktour convert all.txt -o out.txt --json --only " + kind)["tours"];
  };
  enumerate(
      "6x6 --closed --tours distinct -o all.txt");  // Jelliss: 17 with a half turn only, 5 with a quarter
  EXPECT_EQ(count("half-turn"), "22");
  EXPECT_EQ(count("quarter-turn"), "5");
  EXPECT_EQ(count("diagonal"), "0");
  write("all.txt", "a1 a2 a3 b3 b2 b1\n");
  EXPECT_EQ(count("left-right --piece wazir"), "1");
  EXPECT_EQ(count("top-bottom --piece wazir"), "0");
  EXPECT_EQ(count("antidiagonal --piece wazir"), "0");
}

TEST_F(TourFiles, ConvertSelects) {
  enumerate("5x5 -o all.txt");
  const auto count = [&](const std::string& choice) {
    return json_of("ktour convert all.txt -o out.txt --json " + choice)["tours"];
  };
  EXPECT_EQ(count("--start a1"), "304");
  EXPECT_EQ(count("--start A1 --end e5"), output_of("grep -c '^a1.*e5$' all.txt | tr -d '\\n'"));
  EXPECT_EQ(count("--tours distinct --only symmetric"), "8");
  EXPECT_EQ(count("--only symmetric,reentrant"), "0");
  EXPECT_EQ(count("--index 1700.."), "29");
  EXPECT_EQ(count("--sample 5000"), "1728");
  EXPECT_THAT(read("out.txt"), HasSubstr("tours=selection"));
  EXPECT_EQ(output_of("ktour convert all.txt --index 5..12 | sed '/^#/d'"),
            output_of("sed -n 6,13p all.txt"));
  EXPECT_EQ(count("--sample 9 --seed 1"), "9");
  EXPECT_EQ(tours_of("all.txt --sample 9 --seed 1"), tours_of("out.txt"));
  EXPECT_NE(tours_of("all.txt --sample 9 --seed 2"), tours_of("out.txt"));
  expect_refusal("ktour convert all.txt --index 2000", "there are 1,728 to choose from");
  expect_refusal("ktour convert all.txt --index 0..3", "--index takes");
  expect_refusal("ktour convert all.txt --start f1", "--start f1 is off the board");
}

TEST_F(TourFiles, ConvertKeepsTheOldFileWhenTheInputIsInvalid) {
  enumerate("5x5 -o all.txt");
  write("out.txt", "earlier");
  expect_invalid("head -100 all.txt | ktour convert - -o out.txt", "cut short");
  EXPECT_EQ(read("out.txt"), "earlier");
  const std::string tours = tours_of("all.txt");
  output_of("ktour convert all.txt --format csv -o all.txt");
  EXPECT_EQ(tours_of("all.txt"), tours);
}

TEST_F(TourFiles, DrawsBoardsThatItCanReadBack) {
  enumerate("3x4 -o all.txt");
  EXPECT_EQ(output_of("ktour draw all.txt --index 1"),
            "Tour 1, from a1 to d3\n  3 |  3  6  9 12\n  2 |  8 11  2  5\n  1 |  1  4  7 10\n    "
            "+------------\n       a  b  c  d\n");
  EXPECT_EQ(tours_of("<(ktour draw all.txt)"), tours_of("all.txt"));
}

TEST_F(TourFiles, DrawsPictures) {
  enumerate("5x5 -o all.txt");
  output_of("ktour draw all.txt --tours distinct -o sheet.svg");
  EXPECT_EQ(occurrences("sheet.svg", "<polyline"), 112U);
  output_of("ktour draw all.txt --index 3 --numbers --animate --title $'<b>&\\x01\\xff\"' -o one.svg");
  EXPECT_EQ(occurrences("one.svg", "<animate"), 1U);
  EXPECT_EQ(occurrences("one.svg", ">25</text>"), 1U);
  EXPECT_EQ(occurrences("one.svg", ">&lt;b&gt;&amp;&quot;</"), 2U);
  output_of("ktour draw all.txt --heat starts -o starts.svg && ktour draw all.txt --heat moves -o moves.svg");
  EXPECT_EQ(occurrences("starts.svg", ">304</text>"), 4U);
  EXPECT_EQ(occurrences("moves.svg", "<line"), 48U);
  expect_refusal("ktour draw all.txt -o all.txt", "should end in .svg");
  expect_refusal("ktour draw all.txt --heat moves", "give -o");
  expect_refusal("ktour draw all.txt --only magic -o none.svg", "nothing to draw");
  EXPECT_FALSE(exists("none.svg"));
}

}  // namespace
}  // namespace ktour::test
