#include "tests/support/random_questions.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "common/board/named_graph.hpp"
#include "common/board/question_text.hpp"
#include "tests/support/brute_force.hpp"

namespace ktour::test {
namespace {

Board random_graph(std::mt19937& random) {
  const auto size = static_cast<std::uint32_t>(1 + random() % 12);
  const auto percent = size <= 7 ? 40 + random() % 61 : 25 + random() % 25;
  const char* const stem = random() % 2 == 0 ? "" : "Vertex-with-a-long-name.";
  std::vector<std::string> names;
  std::vector<NamedGraph::Edge> edges;
  const bool has_hub = random() % 4 == 0;
  for (std::uint32_t a = 0; a < size; ++a) {
    names.push_back(stem + std::to_string(a * 7 % 13));
    for (std::uint32_t b = 0; b < a; ++b) {
      if (random() % 100 < percent || (has_hub && b == 0)) edges.emplace_back(a, b);
    }
  }
  return Board(std::make_shared<NamedGraph>(names, edges));
}

Question random_shape(std::mt19937& random) {
  struct Shape {
    const char* size;
    const char* wrap;
    const char* piece;
  };
  constexpr std::array<Shape, 16> kShapes{{{"3x4", "cols", "knight"},
                                           {"4x3", "rows", "knight"},
                                           {"3x3", "both", "knight"},
                                           {"2x5", "cols", "knight"},
                                           {"3x4", "both", "wazir"},
                                           {"4x4", "cols", "wazir"},
                                           {"2x4", "both", "wazir"},
                                           {"1x7", "both", "knight"},
                                           {"2x2x3", "none", "wazir"},
                                           {"2x3x3", "none", "wazir"},
                                           {"2x3x4", "none", "knight"},
                                           {"2x2x2", "none", "king"},
                                           {"2x3x2", "cols", "wazir"},
                                           {"3x3", "none", "knight+wazir"},
                                           {"2x5", "none", "knight+1,1+0,2"},
                                           {"3x4", "none", "wazir+2,2"}}};
  const Shape shape = kShapes.at(random() % kShapes.size());
  Board board = parse_board_or_box(shape.size).wrapped(parse_wrap(shape.wrap));
  if (random() % 4 == 0)
    board = board.with_holes({board.square(static_cast<Cell>(random() % board.cell_count()))});
  return {board, Piece(shape.piece)};
}

// Mostly taken from a tour, so that they can hold.
void add_random_constraints(Question& question, std::mt19937& random) {
  const std::vector<Tour> tours = brute_force_listing(question, Listing::kDirected);
  if (tours.empty() || tours.front().size() < 3) return;
  const std::size_t size = tours.front().size();
  const Tour& favourite = tours[random() % tours.size()];
  const auto some_tour = [&]() -> const Tour& {
    return random() % 5 == 0 ? tours[random() % tours.size()] : favourite;
  };
  const auto move_of = [&](const Tour& tour) {
    const std::size_t step = random() % (size - 1);
    return MovePair(tour[step], tour[step + 1]);
  };
  Constraints& constraints = question.constraints;
  for (auto left = 1 + random() % 3; left > 0; --left) {
    const auto kind = random() % 4;
    if (kind == 0) constraints.required.push_back(move_of(some_tour()));
    if (kind == 1) constraints.forbidden.push_back(move_of(tours[random() % tours.size()]));
    if (kind == 2)
      constraints.prefix.assign(
          favourite.begin(),
          favourite.begin() + static_cast<std::ptrdiff_t>(1 + random() % (random() % 4 == 0 ? size : 3)));
    if (kind != 3 || question.board.layers() > 1 || question.board.graph() != nullptr) continue;
    constraints.clues.clear();
    const Tour& tour = some_tour();
    for (std::uint32_t step = 1; step <= size; ++step) {
      if (random() % size < 2 || (step == 1 && question.closed))
        constraints.clues.push_back({step, tour[step - 1]});
    }
  }
  question.settle();
}

std::string file_argument(const std::string& text) { return "<(printf %s '" + text + "')"; }

std::string board_arguments(const Question& question) {
  const Board& board = question.board;
  std::string text;
  if (const NamedGraph* graph = board.graph()) {
    for (Cell from = board.cell_count(); from-- > 0;) {
      text += board.name(from) + ' ' + board.name(from) + '\n';  // or a vertex with no edge would be lost
      for (const Cell to : graph->neighbours(from)) text += board.name(from) + ' ' + board.name(to) + '\n';
    }
    return "--graph " + file_argument(text);
  }
  if (question.constraints.clues.empty()) {
    return std::to_string(board.rows()) + "x" + std::to_string(board.cols()) +
           (board.layers() > 1 ? "x" + std::to_string(board.layers()) : "");
  }
  std::vector<std::uint32_t> steps(board.cell_count());
  for (const auto [step, cell] : question.constraints.clues) steps[cell] = step;
  for (int row = board.rows() - 1; row >= 0; --row, text += '\n') {
    for (int col = 0; col < board.cols(); ++col)
      text += ' ' + (board.is_usable({col, row}) ? std::to_string(steps[board.cell({col, row})]) : "#");
  }
  return "--clues " + file_argument(text);
}

}  // namespace

Question random_question(std::mt19937& random) {
  struct Kind {
    const char* piece;
    int least_cells;
    int most_cells;
  };
  constexpr std::array<Kind, 10> kKinds{{{"knight", 12, 25},
                                         {"knight", 20, 25},
                                         {"knight", 20, 28},
                                         {"knight", 1, 16},
                                         {"wazir", 1, 20},
                                         {"wazir", 12, 25},
                                         {"king", 1, 10},
                                         {"king", 6, 10},
                                         {"1,1", 1, 30},
                                         {"camel", 24, 42}}};
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  const Kind kind = kKinds.at(static_cast<std::size_t>(below(kKinds.size())));
  int rows = 0;
  int cols = 0;
  while (rows * cols < kind.least_cells || rows * cols > kind.most_cells) {
    rows = 1 + below(8);
    cols = 1 + below(8);
  }
  const Piece piece(kind.piece);
  const bool keeps_colour =
      (piece.leaps().front().cols + piece.leaps().front().rows) % 2 == 0 && piece.name() != "king";
  std::vector<Square> holes;
  for (int cell = 0; keeps_colour && cell < rows * cols; ++cell) {
    if ((cell / rows + cell % rows) % 2 == 1) holes.push_back({cell / rows, cell % rows});
  }
  for (int left = rows * cols > 8 ? below(3) : 0; left > 0; --left) {
    const Square hole{below(cols), below(rows)};
    holes.push_back(hole);
    if (below(2) == 0) holes.push_back({cols - 1 - hole.col, below(2) == 0 ? hole.row : rows - 1 - hole.row});
  }
  Question question{Board(rows, cols, holes), piece, below(3) == 0};
  const auto cells = question.board.usable_cells();
  if (below(4) == 0) question.start = cells[below(cells.size())];
  if (below(4) == 0 && !question.closed) question.end = cells[below(cells.size())];
  if (question.start == question.end) question.end.reset();
  return question;
}

Question random_general_question(std::mt19937& random) {
  const auto kind = random() % 3;
  Question question = kind == 0   ? random_question(random)
                      : kind == 1 ? random_shape(random)
                                  : Question{random_graph(random)};
  if (kind != 0) {
    const auto cells = question.board.usable_cells();
    question.closed = random() % 3 == 0;
    if (random() % 4 == 0) question.start = cells[random() % cells.size()];
    if (random() % 4 == 0 && !question.closed) question.end = cells[random() % cells.size()];
    if (question.start == question.end) question.end.reset();
  }
  if (!is_quick_by_brute_force(question)) return random_general_question(random);
  if (kind == 0 || random() % 2 == 0) add_random_constraints(question, random);
  return question;
}

std::string arguments_for(const Question& question) {
  std::string words = board_arguments(question);
  if (question.closed) words += " --closed";
  for (const auto& [name, value] : question_fields(question)) {
    const bool given = name == "rows" || name == "cols" || name == "layers" || name == "graph" ||
                       name == "closed" || name == "clues";
    if (!given) words.append(" --").append(name).append(" ").append(value);
  }
  return words;
}

}  // namespace ktour::test
