#include <gmock/gmock.h>

#include "common/board/graph_file.hpp"
#include "common/board/named_graph.hpp"
#include "common/board/obstacles.hpp"
#include "common/board/question_text.hpp"
#include "common/board/symmetry.hpp"
#include "common/system/errors.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_questions.hpp"

namespace ktour::test {
namespace {

template <class Action>
void expect_input_error(const Action& action, const std::string& cause) {
  EXPECT_THAT(action, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
}

Question with_fields(const Board& board, const std::map<std::string, std::string>& fields) {
  return question_from_fields(board, [&](const std::string& name) {
    return fields.contains(name) ? std::optional(fields.at(name)) : std::nullopt;
  });
}

TEST(Piece, TheSameLeapsHaveOneName) {
  EXPECT_EQ(Piece("Wazir + 2,1").name(), "knight+wazir");
  EXPECT_EQ(Piece("2,2+3,0").name(), "0,3+2,2");
  EXPECT_EQ(Piece("3,4+0,5").name(), "fiveleaper");
  EXPECT_EQ(Piece("1,1+wazir+king").name(), "king");
  expect_input_error([] { Piece("knight+"); }, "unknown piece");
}

TEST(Question, ItsTextAndItsRulesAgreeWithBruteForce) {
  std::mt19937 random(11);
  int with_tours = 0;
  for (int round = 0; round < 150; ++round) {
    const Question question = random_general_question(random);
    SCOPED_TRACE(arguments_for(question));
    const Board& board = question.board;
    const auto fields = question_fields(question);
    const Board bare =
        board.graph() != nullptr ? board : Board(board.rows(), board.cols(), {}, board.layers());
    ASSERT_TRUE(with_fields(bare, {fields.begin(), fields.end()}) == question);

    const auto tours = brute_force_listing(question, Listing::kDirected);
    if (tours.empty() || tours.size() > 2000) continue;
    ++with_tours;
    ASSERT_EQ(find_obstacle(question, question.graph()), std::nullopt);
    const TourClasses classes(question);
    for (const Listing listing : {Listing::kUndirected, Listing::kDistinct}) {
      std::vector<Tour> listed = tours;
      std::erase_if(listed, [&](const Tour& tour) { return !classes.is_listed(tour, listing); });
      ASSERT_TRUE(listed == brute_force_listing(question, listing));
    }
    ASSERT_EQ(brute_force_listing(question, Listing::kUndirected).size() * (question.reversible() ? 2 : 1),
              tours.size());
  }
  EXPECT_GT(with_tours, 50);
}

TEST(Question, MalformedConstraintsNameTheirPlace) {
  const auto expect_refused = [](const char* name, const char* value, const char* cause) {
    expect_input_error([&] { with_fields(Board(6, 6), {{name, value}}); }, cause);
  };
  expect_refused("require", "a1-b3,a1-b2", "--require a1-b2 is not a move");
  expect_refused("forbid", "a1", "takes moves such as a1-b3");
  expect_refused("prefix", "a1,b3,a1", "repeats a1, as steps 1 and 3");
  expect_refused("prefix", "a1 b3 b4", "from b3 to b4 at step 3");
  expect_refused("clues", "3:a1,3:b2", "the clue 3 is used twice, on a1 and b2");
  expect_refused("start", "centre", "no centre square");
  for (const char* name : {"start", "prefix", "holes"})
    expect_refused(name, "3,5", "is e4 as row and column from the top left, and c5 as x and y");
  EXPECT_EQ(with_fields(Board(3, 5), {{"start", "top-right"}, {"end", "centre"}}).key(),
            "rows=3 cols=5 piece=knight closed=false start=e3 end=c2");
}

TEST(GraphFile, EveryFormGivesTheSameGraph) {
  const Board expected = parse_graph("1 2\n2 3\n3 4\n4 1\n1 3\n4 5\n5 1\n");
  for (const char* text :
       {"# a comment\r\n\r\n5 1 # more\r\n4\t5\r\n3 1\r\n1 3\r\n1 4\r\n4 3\r\n3 2\r\n2 1\r\n2 2",
        "source,target,weight\n1,2,0.5\n2, 3, 1\n\"3\",\"4\",2\n4,1,\n1,3,1\n4,5,1\n5,1,1\n,,\n",
        "Source;Target;Type\n1;2;Undirected\n2;3\n3;4\n4;1\n1;3\n4;5\n5;1\n",
        "1 2 {}\n2 3 {'weight': 3, 'a': 1}\n3 4 7\n4 1 -2.5\n1 3\n4 5\n5 1\n",
        "5 7\n1 2\n2 3\n3 4\n4 1\n1 3\n4 5\n5 1\n",
        "c a house\np edge 5 7\ne 1 2\ne 2 3\nc\ne 3 4\ne 4 1\ne 1 3 9\ne 4 5\ne 5 1\ne 2 1\n",
        "NAME : house\nTYPE: HCP\nDIMENSION : 5\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n2 "
        "3\n3 4\n4 1\n1 3\n4 5\n5 1\n-1\nEOF\n",
        "TYPE : HCP\nDIMENSION : 5\nEDGE_DATA_FORMAT : ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 4 5 -1\n3 2 4 "
        "-1\n4 5 -1\n-1\n"}) {
    EXPECT_TRUE(parse_graph(text) == expected) << text;
  }
  // The example of nauty's formats.txt.
  EXPECT_TRUE(parse_graph(">>graph6<<DQc\n") == parse_graph("0 2\n0 4\n1 3\n3 4"));
}

TEST(GraphFile, VerticesKeepTheirNames) {
  EXPECT_EQ(parse_graph("\"a\",\":\"\n\":\",\"║\"\n\"a\",\"b\"\n").cell_count(),
            4U);  // the second line is no border
  using ::testing::ElementsAre;
  EXPECT_THAT(parse_graph("10 9\n9 -1\n").graph()->names(), ElementsAre("-1", "9", "10"));
  EXPECT_THAT(parse_graph("10 9\n9 b\nb Zürich\n").graph()->names(), ElementsAre("10", "9", "Zürich", "b"));
  const Board grid = parse_graph("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n");
  EXPECT_EQ(with_fields(grid, {{"prefix", "(0, 0), (0,1)"}}).constraints.prefix, (Tour{0, 1}));
  EXPECT_EQ(with_fields(parse_graph("a-b c\nc a\n"), {{"require", "a-b-c"}}).constraints.required.at(0),
            MovePair(1, 2));
}

TEST(GraphFile, BadFilesNameTheirLine) {
  const std::map<std::string, std::string> causes{
      {"1 2\n2 3\n3", "line 3: an edge needs two names"},
      {"1 2\n2 3 4 5\n", "line 2: an edge is two names"},
      {"a -> b\nb -> c\n", "line 1: the graph is directed"},
      {"a b\nb =SUM(A1)\n", "line 2: a spreadsheet"},
      {"New York,Boston\nBoston,Albany\n", "line 1: the name 'New York'"},
      {"3 4\n1 2\n2 3\n3 1\n1 3\n", "line 1 could be an edge"},
      {"p edge 3 3\ne 1 2\ne 2 3\n", "line 1: the header says 3 edges, and the file has 2"},
      {"p edge 3 1\ne 1 4\n", "line 2: '4' is not one of"},
      {"p sp 3 1\na 1 2 1\n", "directed"},
      {"p edge 99999999 0\n", "the limits are 50,000 vertices"},
      {"TYPE : HCP\nDIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2 3\n", "line 5: the file is cut short"},
      {"TYPE : TSP\n", "only HCP"},
      {"DQ\n", "cut short"},
      {"&DI?AO?\n", "directed"},
      {"DQc\nDQc\n", "one at a time"},
      {"# nothing\n", "no graph"}};
  for (const auto& bad : causes) expect_input_error([&] { parse_graph(bad.first); }, bad.second);
}

}  // namespace
}  // namespace ktour::test
