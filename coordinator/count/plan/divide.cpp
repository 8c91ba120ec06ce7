#include "coordinator/count/plan/divide.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "agent/frontier/planning_budget.hpp"
#include "common/board/symmetry.hpp"
#include "coordinator/count/plan/cut.hpp"
#include "coordinator/count/plan/lopsided.hpp"

namespace ktour {
namespace {

using VertexImages = std::vector<Vertex>;
using CutMove = std::pair<Vertex, Vertex>;  // ascending, so a door's second is the outside

constexpr std::uint8_t kSharedMove = 2;
constexpr std::size_t kMostEarlySquares = 4;
constexpr std::size_t kMostMovesOffered = 8;

CutMove move_between(Vertex a, Vertex b) { return {std::min(a, b), std::max(a, b)}; }

bool touches(CutMove move, Vertex v) { return move.first == v || move.second == v; }

class Divider {
 public:
  Divider(const Question& question, const MoveGraph& graph, Cut cut)
      : question_(question), graph_(graph), outside_(graph.size()), cut_(std::move(cut)) {
    for (Vertex v = 0; v < graph.size(); ++v) {
      if (may_end(v)) doors_.push_back(v);
    }
    cut_.side.push_back(Cut::kInCut);
    for (Vertex v = 0; v < graph.size() + (question.closed ? 0 : 1); ++v) {
      if (cut_.side[v] == Cut::kInCut) division_.cut.push_back(v);
    }
    if (division_.cut.size() > kMostCutSquares) throw PlanTooLarge();
    if (!question.closed) division_.outside = outside_;
    for (const std::uint32_t rank : cut_.rank) division_.rank.push_back(rank + 1);
    division_.rank.push_back(0);
  }

  Division divide(bool second) {
    find_motions();
    time_cut_squares();
    share_out_cut_moves();
    order_cut();
    gather_late_moves();
    if (second) hand_over_some_moves();
    for (std::size_t half = 0; half < 2; ++half) make_turns(half);
    for (const VertexImages& motion : motions_) division_.motions.push_back(on_cut(motion));
    if (swap_ != nullptr) {
      division_.swap = on_cut(*swap_).image;
      division_.swapped_vertices = *swap_;
    }
    return std::move(division_);
  }

 private:
  // When a square of the cut gets its first and its last move from a half's own squares: how many of those
  // are still to be swept then.
  struct Lead {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  bool may_end(Vertex v) const { return has_door(question_, graph_, v); }

  bool is_fixed_end(Vertex v) const { return question_.moves_through(graph_.cell(v)) == 1; }

  bool is_required(CutMove move) const {
    return move.second == outside_ ? is_fixed_end(move.first) : graph_.is_required(move.first, move.second);
  }

  // A required move cannot be shared, since neither half could be made to take it.
  bool keeps_a_required_move(const VertexImages& map) const {
    return std::ranges::any_of(division_.cut, [&](Vertex v) {
      return std::ranges::any_of(v == outside_ ? std::vector<Vertex>() : neighbours(v), [&](Vertex w) {
        return is_required(move_between(v, w)) && move_between(map[v], map[w]) == move_between(v, w);
      });
    });
  }

  std::vector<Vertex> neighbours(Vertex v) const {
    if (v == outside_) return doors_;
    std::vector<Vertex> all(graph_.neighbours(v).begin(), graph_.neighbours(v).end());
    if (may_end(v)) all.push_back(outside_);
    return all;
  }

  void find_motions() {
    for (const Symmetry& symmetry : question_symmetries(question_)) {
      VertexImages map(graph_.size() + 1, outside_);
      for (Vertex v = 0; v < graph_.size(); ++v) map[v] = graph_.vertex(symmetry.motion(graph_.cell(v)));
      if (std::ranges::count(motions_, map) == 0) motions_.push_back(std::move(map));
    }
    // The fewer squares of the cut a swap leaves in place, the fewer moves are shared.
    const auto fixed = [&](const VertexImages& map) {
      return std::ranges::count_if(division_.cut, [&](Vertex v) { return map[v] == v; });
    };
    for (const VertexImages& map : motions_) {
      bool swaps = !keeps_a_required_move(map);
      for (Vertex v = 0; v < graph_.size() && swaps; ++v)
        swaps = map[map[v]] == v &&
                cut_.side[map[v]] == (cut_.side[v] == Cut::kInCut ? Cut::kInCut : 1 - cut_.side[v]);
      if (swaps && (swap_ == nullptr || fixed(map) < fixed(*swap_))) swap_ = &map;
    }
    for (std::size_t i = 0; swap_ != nullptr && i < cut_.swept[0].size(); ++i)
      cut_.swept[1][i] = (*swap_)[cut_.swept[0][i]];
  }

  void time_cut_squares() {
    for (std::size_t half = 0; half < 2; ++half) {
      leads_[half].clear();
      std::size_t to_go = cut_.swept[half].size();
      for (const Vertex swept : cut_.swept[half]) {
        --to_go;
        for (const Vertex v : graph_.neighbours(swept)) {
          if (cut_.side[v] == Cut::kInCut)
            leads_[half].try_emplace(v, Lead{to_go}).first->second.last = to_go;
        }
      }
      leads_[half][outside_] = {cut_.swept[half].size() - 1,
                                0};  // it costs a half little, and is never early
      for (const Vertex v : division_.cut) leads_[half].try_emplace(v);
    }
  }

  // From then on, taking the move adds no square to that half's frontier.
  std::size_t free_lead(CutMove move, std::size_t half) const {
    return std::min(leads_[half].at(move.first).first, leads_[half].at(move.second).first);
  }

  CutMove swapped(CutMove move) const { return move_between((*swap_)[move.first], (*swap_)[move.second]); }

  void share_out_cut_moves() {
    for (const Vertex v : division_.cut) {
      for (const Vertex w : neighbours(v)) {
        if (w < v || cut_.side[w] != Cut::kInCut) continue;
        const CutMove move{v, w};
        std::uint8_t& owner = owners_[move] = free_lead(move, 1) > free_lead(move, 0) ? 1 : 0;
        if (swap_ == nullptr || free_lead(move, 0) != free_lead(move, 1)) continue;
        owner = swapped(move) == move ? kSharedMove : swapped(move) < move ? 1 : 0;
      }
    }
  }

  std::size_t final_lead(Vertex v) const { return std::min(leads_[0].at(v).last, leads_[1].at(v).last); }

  bool has_shared_move(Vertex v) const {
    return std::ranges::any_of(
        owners_, [&](const auto& owned) { return owned.second == kSharedMove && touches(owned.first, v); });
  }

  void order_cut() {
    std::vector<Vertex>& cut = division_.cut;
    const auto twin = [&](Vertex v) { return swap_ != nullptr ? (*swap_)[v] : v; };
    std::ranges::sort(cut, {}, [&](Vertex v) {
      return std::tuple(has_shared_move(v), SIZE_MAX - final_lead(v), std::min(v, twin(v)), v);
    });
    division_.sliceable =
        static_cast<std::size_t>(std::ranges::count_if(cut, [&](Vertex v) { return !has_shared_move(v); }));
    for (std::size_t& early = division_.early; early < division_.sliceable; ++early) {
      const bool completes_a_pair = early > 0 && cut[early] == twin(cut[early - 1]);
      if (!completes_a_pair &&
          (early >= kMostEarlySquares || 3 * final_lead(cut[early]) <= 2 * final_lead(cut[0])))
        break;
    }
  }

  // Either half can take a move at its end. So those that meet in a square go to one, and make a single turn.
  void gather_late_moves() {
    std::vector<CutMove> late;
    for (const auto& [move, owner] : owners_) {
      if (owner != kSharedMove && move.second != outside_ && !is_early(move.first) && !is_early(move.second))
        late.push_back(move);
    }
    for (std::uint8_t half = 0; !late.empty(); half ^= 1U) {
      const Vertex centre = busiest(late);
      for (const CutMove& move : std::vector(late)) {
        if (!touches(move, centre) || std::erase(late, move) == 0) continue;
        owners_[move] = half;
        if (swap_ != nullptr && std::erase(late, swapped(move)) > 0) owners_[swapped(move)] = half ^ 1U;
      }
    }
  }

  Vertex busiest(const std::vector<CutMove>& moves) const {
    return std::ranges::max(division_.cut, {}, [&](Vertex v) {
      return std::ranges::count_if(moves, [&](CutMove move) { return touches(move, v); });
    });
  }

  void hand_over_some_moves() {
    std::optional<CutMove> chosen;
    for (std::size_t place = 0; !chosen && place < division_.sliceable; ++place) {
      for (const auto& [move, owner] : owners_) {
        const Vertex v = division_.cut[place];
        if (move.second == outside_ || !touches(move, v)) continue;
        if (!chosen || free_lead(move, 1 - owner) > free_lead(*chosen, 1 - owners_[*chosen])) chosen = move;
      }
    }
    for (auto& [move, owner] : owners_) {
      const bool is_chosen = move == chosen || (swap_ != nullptr && swapped(move) == chosen);
      if (owner != kSharedMove && (is_chosen || move.second == outside_)) owner ^= 1;
    }
    if (!chosen) return;
    hurry_to(*chosen);
    if (swap_ != nullptr && swapped(*chosen) != *chosen) hurry_to(swapped(*chosen));
    time_cut_squares();
  }

  // Deciding this move within the base brings its other square into the frontier early, which widens the
  // layers. So the neighbour that would have brought that square in is swept right after the base, which
  // takes one square out of the frontier again.
  void hurry_to(CutMove move) {
    const std::uint8_t half = owners_.at(move);
    if (half == kSharedMove || free_lead(move, half) >= base_lead(half)) return;
    std::vector<Vertex>& swept = cut_.swept[half];
    const auto neighbour = swept.end() - 1 - static_cast<std::ptrdiff_t>(free_lead(move, half));
    std::rotate(swept.end() - static_cast<std::ptrdiff_t>(base_lead(half)), neighbour, neighbour + 1);
  }

  bool is_early(Vertex v) const {
    return std::ranges::count(std::span(division_.cut).first(division_.early), v) > 0;
  }

  // The half's squares that are still to be swept when every early square has its last move from one.
  std::size_t base_lead(std::size_t half) const {
    std::size_t lead = division_.early > 0 ? SIZE_MAX : 0;
    for (std::size_t place = 0; place < division_.early; ++place)
      lead = std::min(lead, leads_[half].at(division_.cut[place]).last);
    return lead;
  }

  // A move within the cut is taken as late as it can be, since it makes all later layers denser.
  void make_turns(std::size_t half) {
    std::map<std::size_t, std::vector<CutMove>> by_lead;
    for (const auto& [move, owner] : owners_) {
      if (owner == half || owner == kSharedMove)
        by_lead[is_early(move.first) || is_early(move.second) ? base_lead(half) : 0].push_back(move);
    }
    std::vector<bool> is_swept(graph_.size() + 1);
    std::size_t to_go = cut_.swept[half].size();
    for (const Vertex v : cut_.swept[half]) {
      SquareTurn turn{v, neighbours(v), true};
      std::erase_if(turn.others, [&](Vertex other) { return is_swept[other]; });
      std::ranges::copy_if(turn.others, std::back_inserter(turn.required),
                           [&](Vertex other) { return is_required(move_between(v, other)); });
      is_swept[v] = true;
      division_.turns[half].push_back(std::move(turn));
      if (const auto due = by_lead.find(--to_go); due != by_lead.end())
        add_cut_turns(due->second, division_.turns[half]);
    }
  }

  // Moves that meet in a square make one turn, since each turn costs a pass over a layer.
  void add_cut_turns(std::vector<CutMove> moves, std::vector<SquareTurn>& turns) const {
    std::erase_if(moves, [&](CutMove move) {
      const bool shared = owners_.at(move) == kSharedMove;
      assert(!(shared && is_required(move)));
      if (shared) turns.push_back({.centre = move.first, .others = {move.second}, .shared = true});
      return shared;
    });
    while (!moves.empty()) {
      SquareTurn& turn = turns.emplace_back(SquareTurn{busiest(moves)});
      std::erase_if(moves, [&](CutMove move) {
        if (turn.others.size() == kMostMovesOffered || !touches(move, turn.centre)) return false;
        turn.others.push_back(move.first + move.second - turn.centre);
        if (is_required(move)) turn.required.push_back(turn.others.back());
        return true;
      });
    }
  }

  std::uint8_t owner_of(Vertex in_cut, Vertex other) const {
    return cut_.side[other] == Cut::kInCut ? owners_.at(move_between(in_cut, other)) : cut_.side[other];
  }

  CutMotion on_cut(const VertexImages& map) const {
    CutMotion motion;
    for (const Vertex v : division_.cut) {
      const auto place =
          static_cast<std::size_t>(std::ranges::find(division_.cut, map[v]) - division_.cut.begin());
      const bool stays_in_cut = place < division_.cut.size();
      std::uint8_t effect = stays_in_cut ? CutMotion::kKeeps | CutMotion::kSwaps : 0;
      for (const Vertex other : stays_in_cut ? neighbours(v) : std::vector<Vertex>()) {
        const std::uint8_t before = owner_of(v, other);
        const std::uint8_t after = owner_of(map[v], map[other]);
        if (before != after) effect &= CutMotion::kSwaps;
        if (before + after != 1) effect &= CutMotion::kKeeps;
      }
      motion.image.push_back(static_cast<std::uint8_t>(stays_in_cut ? place : kMostCutSquares));
      motion.effect.push_back(effect);
    }
    return motion;
  }

  const Question& question_;
  const MoveGraph& graph_;
  Vertex outside_;
  Cut cut_;
  std::vector<Vertex> doors_;
  std::vector<VertexImages> motions_;
  const VertexImages* swap_ = nullptr;
  std::array<std::map<Vertex, Lead>, 2> leads_;
  std::map<CutMove, std::uint8_t> owners_;  // a half, or kSharedMove
  Division division_;
};

}  // namespace

std::optional<Division> divide(const Question& question, const MoveGraph& graph, const OrderChoice& order,
                               bool second, Observer& observer) {
  OrderChoice own = order;
  if (second && order.searched != 0) {
    own.backwards = true;
  } else if (second) {
    own.within = order.within == LineOrder::kOutAndBack ? LineOrder::kEvensThenOdds : LineOrder::kOutAndBack;
  }
  auto cut = choose_cut(question.board, graph, own, observer);
  if (!cut) return std::nullopt;
  return Divider(question, graph, std::move(*cut)).divide(second);
}

}  // namespace ktour
