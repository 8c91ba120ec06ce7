// A legal tour is never called invalid, nor an illegal one valid; and verify and draw show where the fault
// is.
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <random>

#include "common/board/mask.hpp"
#include "common/system/text.hpp"
#include "common/tours/read/tour_reader.hpp"
#include "tests/common/tours/styles.hpp"
#include "tests/support/process.hpp"

namespace ktour::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::vector<std::vector<std::string>> field_table(const std::string& name) {
  const std::string text = file_contents(data_path("field-forms/" + name));
  std::vector<std::vector<std::string>> rows;
  for (const auto line : split(trimmed(text), "\n")) {
    const auto fields = split(line, "\t");
    if (fields[0] != "file") rows.emplace_back(fields.begin(), fields.end());
  }
  return rows;
}

class Verdicts : public ProgramTest {
 protected:
  Outcome invalid(const std::string& command_line) const {
    Outcome outcome = run(command_line);
    EXPECT_EQ(outcome.status, 1) << command_line << '\n' << outcome.out << outcome.err;
    return outcome;
  }
  void list_5x5() const { output_of("ktour enumerate 5x5 -j0 -o all.txt && sed '/^#/d' all.txt > bare.txt"); }
  static std::string sample(const std::string& name) { return "'" + data_path("field-forms/" + name) + "' "; }
};

TEST_F(Verdicts, EveryFieldFormGetsItsStatusAndItsTours) {
  const auto rows = field_table("tours.tsv");
  for (const auto& row : rows) {
    const std::string arguments = sample(row[0]) + (row[1] == "-" ? "" : row[1]);
    const Outcome outcome = run("ktour verify --json " + arguments);
    EXPECT_THAT(row[2], HasSubstr(std::to_string(outcome.status))) << arguments << outcome.out << outcome.err;
    if (outcome.status != 0) continue;
    EXPECT_EQ(outcome.json()["tours"], std::to_string(split(row[3], ";").size())) << arguments;
    if (outcome.json().contains("boards")) continue;
    // convert writes a closed tour from a1, as the table has it.
    EXPECT_EQ(output_of("ktour convert " + arguments + " | sed '/^#/d' | paste -sd';'"), row[3] + "\n");
  }
  EXPECT_EQ(rows.size(), 23U);
}

TEST_F(Verdicts, EveryFieldMaskGetsItsCount) {
  const auto rows = field_table("masks.tsv");
  for (const auto& row : rows)
    EXPECT_EQ(json_of("ktour count --json --mask " + sample(row[0]) + row[1])["counts"]["directed"], row[2]);
  EXPECT_EQ(rows.size(), 2U);
  expect_refusal("ktour count --mask " + sample("mask-symbols.txt"),
                 "has '*', '.': name those that are squares with --mask-squares");
  expect_refusal("ktour count 5x5 --mask-squares x", "needs --mask");
}

TEST(Mask, TakesOtherAlphabetsAndSpacings) {
  const Board expected(2, 3, parse_holes("b2,c1"));
  for (const char* text : {"101\n110", "1 0 1\n1 1 0\n", "1   1\n1 1", "1,0,1\n1,1,0",
                           "\"1\";\"\";\"1\"\n1;1;", " 1  0  1\n 1  1  0", "□■□\n□□■", "1 1\n11"})
    EXPECT_EQ(parse_mask(text, "1□"), expected) << text;
  EXPECT_EQ(parse_mask(". # .\n. . #\n"), expected);
  EXPECT_THROW(parse_mask("Board 1\n101\n110", "1"), InputError);
}

// Step numbers from 1 by rows from the top; 0 is a hole.
using Grid = std::vector<std::vector<int>>;

// A knight wanders by Warnsdorff's rule, and the squares that it leaves are holes.
Grid random_grid(std::mt19937& random) {
  const Board board(4 + static_cast<int>(random() % 4), 4 + static_cast<int>(random() % 4));
  Grid grid(board.rows(), std::vector<int>(board.cols()));
  const auto exits = [&](Square from) {
    std::vector<Square> free;
    for (const Piece knight; const Leap leap : knight.leaps()) {
      if (board.contains(from + leap) && grid[(from + leap).row][(from + leap).col] == 0)
        free.push_back(from + leap);
    }
    return free;
  };
  const Cell cells = board.cell_count();
  const Cell fewest_steps = std::array{cells, cells * 2 / 3, cells * 2 / 3, Cell{2}}[random() % 4];
  const int length = static_cast<int>(fewest_steps + random() % (cells - fewest_steps + 1));
  std::vector<Square> next{board.square(static_cast<Cell>(random() % board.cell_count()))};
  int step = 1;
  for (; step <= length && !next.empty(); ++step) {
    std::ranges::shuffle(next, random);
    const Square at = std::ranges::min(next, {}, [&](Square square) { return exits(square).size(); });
    grid[at.row][at.col] = step;
    next = exits(at);
  }
  return grid;
}

std::map<int, std::vector<Square>> squares_by_step(const Grid& grid) {
  std::map<int, std::vector<Square>> squares{{0, {}}};
  for (int row = 0; row < std::ssize(grid); ++row) {
    for (int col = 0; col < std::ssize(grid[row]); ++col)
      squares[grid[row][col]].push_back({col, static_cast<int>(grid.size()) - 1 - row});
  }
  return squares;
}

bool has_legal_moves(const Grid& grid) {
  const auto squares = squares_by_step(grid);
  const Piece knight;
  for (int step = 2; step < std::ssize(squares); ++step) {
    if (!knight.joins(squares.at(step - 1)[0], squares.at(step)[0])) return false;
  }
  return true;
}

struct GridStyle {
  std::string cell, between, row, rule, title, hole;
  int origin;

  explicit GridStyle(std::mt19937& random) : origin(static_cast<int>(random() % 2)) {
    const auto any = [&](std::vector<std::string> choices) { return choices[random() % choices.size()]; };
    cell = any({"{}", "{:>2}", "{:>3}", "{:>4}", "{:<3}", "{:^4}"});
    between = any({" ", " ", " ", "  ", ",", ", ", ";", "\t", " | ", "│"});
    row = any({"{0}", "{0}", "{0}", "   {0}", "[{0}]", "|{0}|", "{1} | {0}", "Row {1}: {0}"});
    rule = any({"\n", "\n", "\n", "\r\n", "\n\n", "\n+---+---+\n"});
    title = any({"", "", "Solution 1:\n", "found in 0.25 s\n\n"});
    hole = any({"", "", "", "#", "##", "-", "--", ".", "*", "**", "X", "_", "·", "None", "-1",
                origin == 1 ? "0" : "-1"});
  }

  std::string print(const Grid& grid) const {
    std::string text = title;
    for (std::size_t i = 0; i < grid.size(); ++i) {
      std::vector<std::string> cells;
      for (const int step : grid[i])
        cells.push_back(
            fmt::format(fmt::runtime(cell), step == 0 ? hole : std::to_string(step - 1 + origin)));
      text +=
          fmt::format(fmt::runtime(row), fmt::to_string(fmt::join(cells, between)), grid.size() - i) + rule;
    }
    return text;
  }
};

// The status of verify, and why.
std::pair<int, std::string> verdict_on(const std::string& text, const ReadOptions& options) {
  try {
    TourReader reader(memory_bytes(text), options);
    std::size_t squares = 0;
    while (reader.next()) squares += reader.tour().size();
    return {0, std::to_string(squares)};
  } catch (const InvalidFile& fault) {
    return {1, fault.what()};
  } catch (const InputError& error) {
    return {2, error.what()};
  }
}

TEST(Reader, NeverCallsALegalGridInvalidNorAnIllegalOneValid) {
  std::mt19937 random(16);
  const int rounds = thorough() ? 20'000 : 1000;
  int accepted = 0;
  int caught = 0;
  for (int round = 0; round < rounds && !HasFailure(); ++round) {
    Grid grid = random_grid(random);
    const GridStyle style(random);
    const auto squares = squares_by_step(grid);
    const Board frame(static_cast<int>(grid.size()), static_cast<int>(grid[0].size()));
    const std::vector<Square>& holes = squares.at(0);
    std::vector<ReadOptions> choices{
        {.holes_shown = true}, {.board = frame.with_holes(holes)}, {.holes = holes}, {}};
    // Without options, -1 and 0 are unvisited squares by definition.
    if (style.hole == "-1" || style.hole == "0") choices.pop_back();
    // With --holes shown, a lone 0 may be a hole or the start, and either reading may be a tour.
    const bool lone_zero = holes.empty() ? style.origin == 0 : holes.size() == 1 && style.hole == "0";
    const std::size_t choice = std::max<std::size_t>(random() % choices.size(), lone_zero ? 1 : 0);
    const std::string text = style.print(grid);
    const auto [status, why] = verdict_on(text, choices[choice]);
    EXPECT_NE(status, 1) << why << "\nwith options " << choice << '\n' << text;
    if (status == 0) {
      EXPECT_EQ(why, std::to_string(squares.size() - 1)) << "with options " << choice << '\n' << text;
    }
    accepted += status == 0 ? 1 : 0;

    const auto any_cell = [&]() -> int& { return grid[random() % grid.size()][random() % grid[0].size()]; };
    std::swap(any_cell(), any_cell());
    const bool holes_are_stated = choice == 1 || choice == 2;
    if (has_legal_moves(grid) && (!holes_are_stated || squares_by_step(grid).at(0) == holes)) continue;
    const int spoilt = verdict_on(style.print(grid), choices[choice]).first;
    EXPECT_NE(spoilt, 0) << "with options " << choice << '\n' << style.print(grid);
    caught += spoilt == 1 ? 1 : 0;
  }
  // Refusing everything would not do.
  EXPECT_GT(accepted, rounds * 3 / 4);
  EXPECT_GT(caught, rounds * 3 / 5);
}

TEST(Reader, GivesNoVerdictOnAGridThatMayHaveLostARow) {
  const ReadOptions shown{.holes_shown = true};
  // Without its row of dots, this would be the ring of 3x3.
  for (const char* text : {"1 4 7\n. . .\n6 . 2\n3 8 5\n", "[[1,4,7],[None,None,None],[6,None,2],[3,8,5]]\n"})
    EXPECT_THAT(verdict_on(text, shown), ::testing::Pair(2, HasSubstr("a row with no number"))) << text;
  EXPECT_EQ(verdict_on("1,,,2\n,0,,\n", {}).first, 2);
  const ReadOptions holes{.holes = parse_holes("a1,b1,c1,d1,a2,c2,d2,a3,b3")};
  EXPECT_EQ(verdict_on("9 6 1 4\n0 3 10 7\n13 8 5 2\nX X 14 11\nX 12 X X\nX X X X\n", holes).first, 0);
  EXPECT_EQ(verdict_on("1 4 7\n# # #\n6 # 2\n3 8 5\n", shown).first, 1);
  EXPECT_EQ(verdict_on("1 4 7\n-----\n6 . 2\n-----\n3 8 5\n", shown).first, 0);
}

TEST(Reader, ABareLabelIsABlankRowOfAGridButAnEmptyRecordOfAList) {
  const ReadOptions shown{.holes_shown = true};
  using Verdict = std::pair<int, std::string>;
  EXPECT_EQ(verdict_on("Row 4:   1\nRow 3:\nRow 2:     2\nRow 1: 3\n", shown), Verdict(0, "3"));
  EXPECT_EQ(verdict_on("Row 3: 1 . .\nRow 2: . . 2\nRow 1:\n", shown).first, 0);
  const std::string grid = "[[3,6,9,12],[8,11,2,5],[1,4,7,10]]\n";
  EXPECT_EQ(verdict_on("Tour 1: " + grid + "Tour 2:\n", {}).first, 1);
}

TEST(Reader, TakesNoStepOfASparseGridForALabelACaptionOrAPair) {
  const ReadOptions shown{.holes_shown = true};
  using Verdict = std::pair<int, std::string>;
  const std::vector<std::pair<std::string, std::string>> grids{
      {"6 |        1  4\n5 |  2  5\n4 |        3  6\n3 |  8 11\n2 |        7 10\n1 | 12  9\n", "12"},
      {"7 | 11  8  -  -\n6 |  -  - 12  9\n5 |  7 10  -  -\n4 |  -  -  6 13\n3 |  5  2  -  -\n2 |  -  -  4  "
       "1\n"
       "1 |  3  0  -  -\n",
       "14"},
      {"Row 4: ;3;;;\nRow 3: ;;;;\nRow 2: 2;;;;0\nRow 1: ;;1;;\n", "4"},
      {"12          10\n      11\n   13           9\n\n    1        8  5\n       3  6\n 2           4  7\n",
       "13"}};
  for (const auto& [text, squares] : grids) {
    const Verdict verdict = verdict_on(text, shown);
    EXPECT_TRUE(verdict.first == 2 || verdict == Verdict(0, squares)) << verdict.second << '\n' << text;
  }
  EXPECT_EQ(verdict_on(",2,\n,,\n1,,\n,,\n,0,\n", shown).first, 2);
  // The 0 has changed places with a hole.
  const ReadOptions holes{.holes = parse_holes("a2,b2,c2,b1,c1,a3,c3")};
  EXPECT_EQ(verdict_on("# 2 #\n# 0 #\n1 # #\n", holes).first, 1);
}

TEST(Reader, TellsAGridThatGoesOnFromAnotherBoard) {
  const std::string grid = "3 6 9 12\n8 11 2 5\n1 4 7 10\n";
  EXPECT_EQ(verdict_on("[[1]]\nLarger:\n" + grid, {.several_boards = true}).first, 0);
  EXPECT_EQ(verdict_on(grid + "Rest:\n15 . . 13\n. 14 . .\n", {.several_boards = true}).first, 2);
}

TEST(Reader, TakesFieldFormsHoweverTheyAreSaved) {
  const std::vector<std::pair<std::string, ReadOptions>> samples{
      {"holes-marked", {.holes_shown = true}},
      {"holes-blank", {.holes_shown = true}},
      {"ragged", {.holes_shown = true}},
      {"indices", {.board = Board(5, 5)}},
      {"stuck", {}},
      {"from-to", {}},
      {"move-table", {}},
      {"solver-log", {}},
      {"empty-board-first", {}},
      {"sizes-titled", {.several_boards = true}},
      {"sizes-untitled", {.several_boards = true}}};
  for (const auto& [name, options] : samples) {
    const std::string text = file_contents(data_path("field-forms/" + name + ".txt"));
    for (const std::string& way : saved_in_other_ways(text))
      EXPECT_EQ(verdict_on(way, options), verdict_on(text, options)) << way;
  }
}

TEST(Reader, TakesListsOfMovesAndOfSquareNumbers) {
  const std::string open = "a1-c2 c2-a3 a3-b1 b1-d2 d2-b3 b3-c1 c1-a2 a2-c3 c3-d1 d1-b2 b2-d3\n";
  const std::string back = "d3-b2 b2-d1 d1-c3 c3-a2 a2-c1 c1-b3 b3-d2 d2-b1 b1-a3 a3-c2 c2-a1\n";
  const std::string ring = "a1-b3, b3-c1, c1-a2, a2-c3, c3-b1, b1-a3, a3-c2, c2-a1\n";
  using Verdict = std::pair<int, std::string>;
  EXPECT_EQ(verdict_on(open + back + back, {}), Verdict(0, "36"));
  EXPECT_EQ(verdict_on(ring + ring, {.holes = {{1, 1}}}), Verdict(0, "16"));
  EXPECT_EQ(verdict_on(boost::algorithm::replace_all_copy(open, "c1-a2 ", ""), {}).first, 1);
  const ReadOptions board{.board = Board(3, 4)};
  EXPECT_EQ(verdict_on("8 6 0 9 7 1 10 4 2 11 5 3\n3 5 11 2 4 10 1 7 9 0 6 8\n", board), Verdict(0, "24"));
  EXPECT_EQ(verdict_on("1. 9 7 1 10 8 2 11 5 3 12 6 4\n", board), Verdict(0, "12"));
  EXPECT_THAT(verdict_on("9 7 1 10 8 2 11 5 3 12 4 6\n", board).second,
              HasSubstr("12 (d1) to 4 (d3) is no knight move"));
  EXPECT_THAT(verdict_on("9 7 1 10 8 2 11 5 3 12 6 4\n", {}).second, HasSubstr("give --board"));
  EXPECT_EQ(verdict_on("3 6 9 12 8 11 2 5 1 4 7 10\n", board).first, 2);
}

TEST_F(Verdicts, AStuckTourIsReportedAsSuch) {
  EXPECT_THAT(invalid("ktour verify " + sample("stuck.txt")).out,
              HasSubstr("stops on b5 after 31 of 36 squares; a1, a2, e3, f1, f6 are unvisited"));
  write("dots.txt", "3  6  9  .\n8 11  2  5\n1  4  7 10\n");
  EXPECT_THAT(invalid("ktour verify dots.txt --board 3x4").out,
              HasSubstr("stops on b2 after 11 of 12 squares; d3 is unvisited"));
  expect_refusal("ktour verify dots.txt", "give --holes shown, and if the solver stuck, give --board 3x4");
}

TEST_F(Verdicts, EachTourGetsAVerdict) {
  list_5x5();
  output_of("sed -e '3s/a1 b3/b3 a1/' -e '5s/ e5//;7h;1000G' -e '1500s/c3/z9/' bare.txt > some.txt");
  const auto json = invalid("ktour verify some.txt --board 5x5 --each --json").json();
  std::vector<int> lines;
  for (const auto& fault : json["invalid"]) lines.push_back(fault["line"]);
  EXPECT_THAT(lines, ::testing::ElementsAre(3, 5, 1001, 1501));
  EXPECT_EQ(json["invalid"][2]["error"], "line 1001 repeats line 7");
  EXPECT_EQ(json["tours"], "1729");
  const std::string text = invalid("ktour verify some.txt --board 5x5 --each").out;
  EXPECT_EQ(std::ranges::count(text, '\n'), 1730);
  EXPECT_THAT(text, ::testing::EndsWith("tour 1729: valid (line 1729)\ninvalid: 4 of 1,729 tours\n"));
  EXPECT_EQ(json_of("ktour verify all.txt --each --json")["invalid"], nlohmann::json::array());
  EXPECT_THAT(invalid("head -9 all.txt | ktour verify - --each").out,
              HasSubstr("tour 8: valid (line 9)\ninvalid: line 9: the closing"));
  // Enough verdicts to go through the disk.
  EXPECT_EQ(invalid("head -50000 <(yes \"$(head -1 bare.txt)\") | ktour verify - --each | tail -2").out,
            "tour 50000: invalid: line 50000 repeats line 1\ninvalid: 49,999 of 50,000 tours\n");
}

TEST_F(Verdicts, CompleteSaysWhatIsMissing) {
  list_5x5();
  for (const char* command :
       {"sed '9d;12d;$d' bare.txt | tac | ktour verify - --complete --json",
        "sed '10d;13d;1729d;s/=1728/=1725/' all.txt > few.txt; ktour verify few.txt --complete --json"}) {
    const auto json = invalid(command).json();
    EXPECT_EQ(json["missing"], "3");
    EXPECT_EQ(json["missing_by_start"], nlohmann::json({{"a1", "2"}, {"e5", "1"}}));
    EXPECT_EQ(fmt::format("{}\n", fmt::join(json["first_missing"].get<std::vector<std::string>>(), " ")),
              output_of("sed -n 9p bare.txt"));
    EXPECT_FALSE(json.contains("complete_with"));
  }
  const auto said_of = [&](const std::string& choice) {
    return invalid("ktour convert all.txt --format csv " + choice + " | ktour verify - --complete").out;
  };
  EXPECT_THAT(said_of("--tours undirected"), HasSubstr("exactly the undirected"));
  EXPECT_THAT(said_of("--tours distinct"), HasSubstr("exactly the distinct"));
  EXPECT_THAT(said_of("--start c3"), HasSubstr("give --tours directed --start c3"));
  EXPECT_THAT(said_of("--index 1..864"), Not(HasSubstr("exactly")));
}

TEST_F(Verdicts, DrawMarksWhatIsWrong) {
  write("bad.txt", "3 6 9 -1\n8 11 2 5\n1 4 10 7\n");
  EXPECT_THAT(invalid("ktour draw bad.txt").out,
              HasSubstr("  3 |   3   6   9   .\n  2 |  !8 !11   2   5\n  1 |   1   4 !10  !7\n"));
  EXPECT_THAT(invalid("ktour draw bad.txt -o bad.svg").err,
              HasSubstr("6 on b3 to 7 on d1 is no knight move"));
  EXPECT_EQ(output_of("grep -c bad-step bad.svg; grep -c 'class=.unvisited' bad.svg"),
            "5\n4\n");  // with the key
}

TEST_F(Verdicts, StandardInputMayBeNonBlocking) {
  list_5x5();
  EXPECT_THAT(output_of("(sleep 0.2; cat all.txt) | (dd iflag=nonblock count=0 status=none; ktour verify -)"),
              HasSubstr("valid: 1,728"));
}

}  // namespace
}  // namespace ktour::test
