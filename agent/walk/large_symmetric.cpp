#include "agent/walk/large_symmetric.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <deque>
#include <utility>

#include "common/board/obstacles.hpp"

namespace ktour {
namespace {

using VertexImages = std::vector<Vertex>;

// A motion can keep a cycle only by sliding it along itself or by turning it over, and a path only by turning
// it over. A slide by an odd number of steps changes colours. Turning over has a square or a move at each
// pivot.
bool can_keep_a_tour(const MoveGraph& graph, const VertexImages& map, bool closed) {
  Vertex fixed = 0;
  bool swaps_a_move = false;
  bool involution = true;
  for (Vertex v = 0; v < graph.size(); ++v) {
    fixed += map[v] == v ? 1 : 0;
    swaps_a_move = swaps_a_move || std::ranges::binary_search(graph.neighbours(v), map[v]);
    involution = involution && map[map[v]] == v;
  }
  const Vertex pivots = closed ? 2 : 1;
  const bool turns_over = involution && (fixed == pivots || (fixed < pivots && swaps_a_move));
  const bool odd_slide = graph.size() / (involution ? 2 : 4) % 2 == 1;
  const bool colours_agree = !graph.two_coloured() || odd_slide == (graph.colour(0) != graph.colour(map[0]));
  return turns_over || (closed && fixed == 0 && colours_agree);
}

// Moves that one motion maps onto themselves, and that can be part of one cycle through all squares.
class SymmetricDrawing {
 public:
  static constexpr Vertex kNone = UINT32_MAX;

  SymmetricDrawing(const MoveGraph& graph, VertexImages map)
      : graph_(graph), map_(std::move(map)), squares_(graph.size()) {
    for (Vertex v = 0; v < graph.size(); ++v)
      squares_[v] = {.open = static_cast<Vertex>(graph.neighbours(v).size()), .far_end = v};
  }

  Vertex image(Vertex v) const { return map_[v]; }

  // These three are false if no tour is left. The drawing must then be taken back.
  bool draw_required_moves() {
    for (Vertex v = 0; v < graph_.size(); ++v) {
      for (const Vertex w : graph_.required(v)) wanted_.emplace_back(v, w);
    }
    return draw_wanted();
  }
  bool join_ends(Vertex start, Vertex end) {
    // The real move between them, if there is one, is no longer open.
    for (const Vertex v : {start, end})
      set(squares_[v].open, squares_[v].open + (is_move(start, end) ? 0 : 1));
    return add(start, end);
  }
  bool draw(Vertex from, Vertex to) {
    wanted_.emplace_back(from, to);
    return draw_wanted();
  }

  // The square after `at`, for a path that came from `behind`; kNone if that is still to choose.
  Vertex onward(Vertex behind, Vertex at) const {
    const auto [first, second] = squares_[at].drawn;
    return first == behind ? second : first;
  }

  std::size_t mark() const { return changes_.size(); }
  void take_back_to(std::size_t mark) {
    for (; changes_.size() > mark; changes_.pop_back()) *changes_.back().first = changes_.back().second;
    wanted_.clear();
  }

 private:
  struct SquareState {
    std::array<Vertex, 2> drawn{kNone, kNone};
    Vertex open = 0;     // its moves that are drawn, or that lead to a square with room
    Vertex far_end = 0;  // of the piece of path that ends here
  };

  bool is_move(Vertex a, Vertex b) const { return std::ranges::binary_search(graph_.neighbours(a), b); }
  bool is_full(Vertex v) const { return squares_[v].drawn[1] != kNone; }
  bool is_drawn(Vertex a, Vertex b) const { return squares_[a].drawn[0] == b || squares_[a].drawn[1] == b; }
  void set(Vertex& place, Vertex value) { changes_.emplace_back(&place, std::exchange(place, value)); }

  bool draw_wanted() {
    while (!wanted_.empty()) {
      const auto [from, to] = wanted_.back();
      wanted_.pop_back();
      if (is_drawn(from, to)) continue;
      if (!is_move(from, to) || !add(from, to)) return false;
      wanted_.emplace_back(map_[from], map_[to]);
    }
    return true;
  }

  bool add(Vertex a, Vertex b) {
    const Vertex beyond_a = squares_[a].far_end;
    const Vertex beyond_b = squares_[b].far_end;
    if (is_full(a) || is_full(b) || (beyond_a == b && moves_ + 1 < graph_.size())) return false;
    set(moves_, moves_ + 1);
    set(squares_[beyond_a].far_end, beyond_b);
    set(squares_[beyond_b].far_end, beyond_a);
    return attach(a, b) && attach(b, a);
  }

  bool attach(Vertex v, Vertex other) {
    set(squares_[v].drawn[squares_[v].drawn[0] == kNone ? 0 : 1], other);
    if (!is_full(v)) return true;
    for (const Vertex beside : graph_.neighbours(v)) {
      if (is_full(beside) || is_drawn(v, beside)) continue;
      set(squares_[beside].open, squares_[beside].open - 1);
      if (squares_[beside].open < 2) return false;
      if (squares_[beside].open > 2) continue;
      for (const Vertex last : graph_.neighbours(beside)) {
        if (!is_full(last)) wanted_.emplace_back(beside, last);
      }
    }
    return true;
  }

  const MoveGraph& graph_;
  VertexImages map_;
  std::vector<SquareState> squares_;
  Vertex moves_ = 0;
  std::vector<std::pair<Vertex, Vertex>> wanted_;
  std::vector<std::pair<Vertex*, Vertex>> changes_;  // each with the value before
};

class LargeSearch {
 public:
  LargeSearch(const Question& question, std::span<const Motion> motions, Listing listing, Observer& observer,
              const std::function<bool(TourView)>& visit)
      : question_(question),
        graph_(question.graph()),
        places_(question, graph_),
        one_direction_(question.closed && listing != Listing::kDirected && question.reversible()),
        observer_(observer),
        visit_(visit),
        tour_(graph_.size()) {
    for (const Motion& motion : motions) {
      VertexImages map;
      for (Vertex v = 0; v < graph_.size(); ++v) map.push_back(graph_.vertex(motion(graph_.cell(v))));
      if (can_keep_a_tour(graph_, map, question.closed)) drawings_.emplace_back(graph_, std::move(map));
    }
  }

  void run() {
    for (Vertex start = 0; start < graph_.size(); ++start) {
      const std::optional<Cell> fixed = question_.closed ? question_.anchor() : question_.start;
      if (graph_.cell(start) == fixed.value_or(graph_.cell(start))) search_from(start);
    }
  }

 private:
  // A bit for each drawing that the path still fits.
  using Alive = unsigned;

  void search_from(Vertex start) {
    Alive alive = 0;
    for (std::size_t i = 0; i < drawings_.size(); ++i) {
      SymmetricDrawing& drawing = drawings_[i];
      const Vertex end = drawing.image(start);
      drawing.take_back_to(0);
      const bool ends_fit =
          question_.closed ||
          (end != start && colours_allow_ends(graph_, start, end) &&
           question_.end.value_or(graph_.cell(end)) == graph_.cell(end) && drawing.join_ends(start, end));
      alive |= ends_fit && drawing.draw_required_moves() ? 1U << i : 0;
    }
    start_ = start;
    if (alive != 0 && arrives(start, 0)) branch(alive, SymmetricDrawing::kNone, start, 1);
  }

  bool arrives(Vertex square, std::size_t step) {
    tour_[step] = graph_.cell(square);
    return places_.empty() || places_.allows(square, static_cast<std::uint32_t>(step + 1));
  }

  void branch(Alive alive, Vertex behind, Vertex at, std::size_t length) {
    if (++branches_ % 4096 == 0) stop_if_asked(observer_);
    for (const Vertex to : graph_.neighbours(at)) {
      if (!wants_more_ || to == behind || !arrives(to, length)) continue;
      // A cycle that leaves for the start's last neighbour is greater than its reverse.
      if (one_direction_ && length == 1 && to == graph_.neighbours(at).back()) continue;
      std::array<std::size_t, 8> marks{};
      Alive fitting = 0;
      for (std::size_t i = 0; i < drawings_.size(); ++i) {
        marks.at(i) = drawings_[i].mark();
        const bool is_the_added_move = length == 1 && !question_.closed && to == drawings_[i].image(start_);
        if ((alive >> i & 1) != 0 && !is_the_added_move && drawings_[i].draw(at, to)) fitting |= 1U << i;
      }
      if (fitting != 0) follow(fitting, at, to, length + 1);
      for (std::size_t i = 0; i < drawings_.size(); ++i) drawings_[i].take_back_to(marks[i]);
    }
  }

  // With one drawing left, the path just goes along what is drawn.
  void follow(Alive alive, Vertex behind, Vertex at, std::size_t length) {
    const SymmetricDrawing& first = drawings_[static_cast<std::size_t>(std::countr_zero(alive))];
    while (length < tour_.size() && std::has_single_bit(alive) &&
           first.onward(behind, at) != SymmetricDrawing::kNone) {
      behind = std::exchange(at, first.onward(behind, at));
      if (at == start_ || !arrives(at, length++)) return;
    }
    if (length < tour_.size()) return branch(alive, behind, at, length);
    bool closes = false;
    for (std::size_t i = 0; i < drawings_.size(); ++i)
      closes = closes || ((alive >> i & 1) != 0 && drawings_[i].draw(at, start_));
    if (closes) wants_more_ = visit_(tour_);
  }

  const Question& question_;
  MoveGraph graph_;
  StepPlaces places_;
  bool one_direction_;
  Observer& observer_;
  const std::function<bool(TourView)>& visit_;
  std::deque<SymmetricDrawing> drawings_;  // they point into themselves
  Vertex start_ = 0;
  Tour tour_;
  std::uint64_t branches_ = 0;
  bool wants_more_ = true;
};

}  // namespace

void for_each_symmetric_tour(const Question& question, std::span<const Motion> motions, Listing listing,
                             Observer& observer, const std::function<bool(TourView)>& visit) {
  assert(question.board.usable_count() > 3 && question.board.usable_count() <= kMostSymmetricSquares);
  LargeSearch(question, motions, listing, observer, visit).run();
}

}  // namespace ktour
