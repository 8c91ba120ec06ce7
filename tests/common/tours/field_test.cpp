// Inputs as people save and print them: each row of tests/data/field-inputs/cases.tsv is a test.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "common/board/graph_file.hpp"
#include "common/board/mask.hpp"
#include "common/system/errors.hpp"
#include "common/system/text.hpp"
#include "common/table/lexer.hpp"
#include "common/tours/read/clues.hpp"
#include "tests/support/process.hpp"

namespace ktour::test {
namespace {

using ::testing::HasSubstr;

std::vector<std::string> field_cases() {
  const std::string text = file_contents(data_path("field-inputs/cases.tsv"));
  const auto lines = split(trimmed(text), "\n");
  return {lines.begin() + 1, lines.end()};
}

class FieldInputs : public ProgramTest {};

TEST_F(FieldInputs, EachCaseHolds) {
  const auto cases = field_cases();
  for (const std::string& row : cases) {
    SCOPED_TRACE(row);
    const auto fields = split(row, "\t");
    const Outcome outcome =
        run(fmt::format("cd '{}' && ktour {} --json", data_path("field-inputs"), fields[0]));
    if (outcome.status == 2 && fields[3] == "yes") continue;
    EXPECT_EQ(std::to_string(outcome.status), fields[1]) << outcome.out << outcome.err;
    if (fields[2] == "-" || outcome.status != 0) continue;
    const auto key_and_value = split(fields[2], "=");
    const std::string path =
        "/" + boost::algorithm::replace_all_copy(std::string(key_and_value[0]), ".", "/");
    const auto value = outcome.json().at(nlohmann::json::json_pointer(path));
    EXPECT_EQ(value.is_string() ? value.get<std::string>() : value.dump(), key_and_value[1]);
  }
  EXPECT_EQ(cases.size(), 55U);
}

TEST_F(FieldInputs, EveryCommandSaysWhatItRead) {
  write("mask.txt", "4 3\n1 1 1\n1 1 1\n1 1 1\n1 1 -1\n");
  write("clues.csv", ",,,,\n,,,,\n,,1,,\n,,,,\n,,,,\n");
  write("edges.csv", ",from,to\n0,a,b\n1,b,c\n2,c,b\n");
  for (const std::string command : {"count", "enumerate", "find"}) {
    const auto said_of = [&](const char* options) { return run("ktour " + command + options).err; };
    EXPECT_THAT(said_of(" --mask mask.txt --mask-squares 1"),
                HasSubstr("a mask of 4 rows, 3 columns, 1 hole ('-1')"));
    EXPECT_THAT(said_of(" --clues clues.csv"), HasSubstr("as 1 clue on 5 rows, 5 columns"));
    EXPECT_THAT(said_of(" --graph edges.csv"),
                ::testing::AllOf(HasSubstr("columns 'from' and 'to': a graph of 3 vertices and 2 edges"),
                                 HasSubstr("takes them all as undirected")));
  }
  EXPECT_THAT(run("echo a b c | ktour verify - --graph edges.csv").err, HasSubstr("3 vertices"));
}

TEST_F(FieldInputs, ShortListingsAreAnsweredInTheirOwnNotation) {
  write("pairs.txt", "(2,0) (1,2) (0,0) (2,1) (1,3) (0,1) (2,2) (1,0) (0,2) (2,3) (1,1) (0,3)\n");
  write("grid.txt", "3 6 9 12\n8 11 2 5\n1 4 7 10\n");
  EXPECT_THAT(run("ktour verify pairs.txt --complete").out,
              HasSubstr("first missing: (2, 0) (1, 2) (0, 0) "));
  EXPECT_THAT(run("ktour verify grid.txt --complete").out, HasSubstr("first missing:\n  3  6 11  8\n"));
  const auto unused = run("ktour verify grid.txt --complete --json").json()["unused_directions"];
  EXPECT_THAT(unused, ::testing::Contains(nlohmann::json{{"cols", -1}, {"rows", 2}}));
  EXPECT_THAT(unused, ::testing::Not(::testing::Contains(nlohmann::json{{"cols", 2}, {"rows", 1}})));
}

TEST_F(FieldInputs, OddFilesAreReadOrRefusedAtOnce) {
  expect_refusal("echo a1 ntp10000 | ktour draw -", "too large to draw");
  expect_refusal(
      "ktour find 3x4 -o one.txt > /dev/null 2>&1; ktour draw one.txt -o one.svg > /dev/null 2>&1; ktour "
      "draw one.svg",
      "it is a picture");
  write("graph.txt", "path symmetries\nsymmetries end\n");
  output_of("ktour enumerate --graph graph.txt -o tours.jsonl");
  EXPECT_EQ(json_of("ktour verify tours.jsonl --graph graph.txt --json")["tours"], "2");
}

// What is read, or the refusal.
template <class Read>
std::string summary_of(Read read) try {
  std::string summary;
  read(Remarks{.summary = [&](const std::string& words) { summary = words; }});
  return summary;
} catch (const InputError& error) {
  return error.what();
}

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(Mask, TakesNothingAroundThePictureForARow) {
  const std::string picture = "1110\n1111\n1011\n";
  const std::string read = "a mask of 3 rows, 4 columns, 2 holes";
  for (const auto& [text, words] :
       Cases{{"1234\n" + picture, read},
             {"\t\n" + picture, "a mask of"},
             {"31110\n21111\n11011\n", read},
             {"0000\n" + picture, "4 rows, 4 columns, 6 holes"},
             {picture + "1 1\n", "line 4 can be read as a size"},
             {"1\n3 4\n1 1 1 0\n1 1 1 1\n1 0 1 1\n", "line 1 can be read as a size"},
             {"----\n" + picture, "line 1 can be read as a size, a title or a border"},
             {"['0001', '0100']", "no table"},
             {"1,0;1,0\n1,0;0,0\n", "line 1 has commas inside its cells"}}) {
    EXPECT_THAT(summary_of([&, &bytes = text](const Remarks& remarks) { parse_mask(bytes, "1", remarks); }),
                HasSubstr(words))
        << text;
  }
}

TEST(Lexer, GivesEveryTokenAColumnOfItsOwn) {
  table::Tokens tokens;
  table::lex("\xb5 1", 1, table::Grain::kValues, tokens);
  ASSERT_EQ(tokens.size(), 2U);
  EXPECT_EQ(tokens[0].width, 1);
  EXPECT_EQ(tokens[1].column, 2);
}

TEST(Clues, AreNeverTakenForLabels) {
  for (const auto& [text, words] :
       Cases{{",0,1,2\n0,,,\n1,,7,\n2,,,\n", "1 clue on 3 rows, 3 columns"},
             {R"([["", "", ""], ["", 1, ""], ["", "", ""]])", "1 clue on 3 rows, 3 columns"},
             {"[1 0 0; 2 0 0; 3 0 9]", "4 clues on 3 rows, 3 columns"},
             {"1 2 3\n0 0 0\n0 0 0\n", "3 clues on 3 rows, 3 columns"},
             {"3,,\n,1,5\n,,\n,,\n", "line 1 can be read as the grid's size"},
             {"0\t1\t2\t\n1\t4\t\t\n2\t\t\t\n", "can be read as"},
             {"1 0 0\n2 0 0\n3 0 5\n", "put each row in brackets"},
             {"a,b,c\n1,,\n2,,\n3,,5\n", "can be read as"}}) {
    EXPECT_THAT(summary_of([&, &bytes = text](const Remarks& remarks) {
                  parse_clues(memory_bytes(bytes), {"", remarks});
                }),
                HasSubstr(words))
        << text;
  }
}

TEST(GraphFile, OtherTablesAreReadOrNamed) {
  const std::string kite = "4 vertices and 4 edges";
  for (const auto& [text, words] :
       Cases{{"{'A': ['B', 'C', 'D'], 'B': ['A', 'C'], 'C': ['A', 'B'], 'D': ['A']}", kite},
             {"My graph of towns\n1 : 2 3 4\n2 : 1 3\n3 : 1 2\n4 : 1\n", kite},
             {"4 4\n2 3 4\n1 3\n1 2\n1\n", kite},
             {"A,B,C,D\n0,1,1,1\n1,0,1,0\n1,1,0,0\n1,0,0,0\n", kite},
             {"Unnamed: 0,from,to\n0,1,2\n2,2,3\n5,3,1\n6,1,4\n", kite},
             {"1-2\n2-3\n3-1\n1-4\n", kite},
             {"1,2.0\n2,3.0\n3,1.0\n1,4.0\n", kite},
             {"1 -- 2\n2 -- 3\n3 -- 1\n1 -- 4\n", kite},
             {"e 1 2\ne 2 3\ne 3 1\ne 1 4\n", "give --graph-columns 2,3"},
             {"1 2\n2 3\n3 1\n0 0\n", "line 4 can be read as an end mark"},
             {"0,1\nA,B\nB,C\nC,A\n", "line 1 can be read as titles"},
             {"<?xml version='1.0'?>\n<graphml>\n", "nx.read_graphml("},
             {"<?xml version='1.0'?>\n<gexf>\n", "nx.read_gexf("},
             {"graph [\n  node [\n", "nx.read_gml("}}) {
    EXPECT_THAT(summary_of([&, &bytes = text](const Remarks& remarks) {
                  parse_graph(bytes, {"", "", remarks});
                }),
                HasSubstr(words))
        << text;
  }
}

}  // namespace
}  // namespace ktour::test
