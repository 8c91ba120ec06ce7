// Sums a range of a layer's blocks from the layer before, by going down both layers' diagrams together.
#pragma once

#include "agent/sweep/block_adder.hpp"
#include "agent/sweep/layer_index.hpp"

namespace ktour {

struct StepView {
  const Step* step;
  bool is_first;
  const LayerIndex* source;
  const LayerIndex* target;
};

template <class Digit, std::size_t kDigits>
class StepAdder {
 public:
  StepAdder(RelinkTables& tables, const StepView& view, const Digit* source, std::size_t digits)
      : blocks_(tables, digits), view_(view), source_(source), moves_from_(view.step->slots.size() + 1) {
    for (std::size_t level = view.step->slots.size(); level-- > 0;) {
      unsigned most = 0;
      for (const SlotChange change : view.step->slots[level].changes)
        most = std::max<unsigned>(most, change.moves);
      moves_from_[level] = moves_from_[level + 1] + most;
    }
  }

  // `first` and `last` are block boundaries. `sums` is zero.
  void add_range(std::uint64_t first, std::uint64_t last, std::uint64_t* sums) {
    first_ = first;
    last_ = last;
    sums_ = sums;
    const Cursor source{0, view_.source->set().root, 0};
    const Cursor target{0, view_.target->set().root, 0};
    if (const std::uint64_t weight = view_.step->start_weight; weight > 1) {
      starting_ = true;
      descend(0, source, target, {});
      for (std::size_t i = 0; i < (last - first) * blocks_.digits(); ++i) sums[i] *= weight;
    }
    starting_ = false;
    descend(0, source, target, {});
  }

 private:
  struct Cursor {
    std::uint64_t state;  // of the first block below
    NodeId node;
    unsigned ends;  // in the slots above
  };

  // The strand ends that the swept square's moves have touched, each by the number of ends above it.
  struct Touched {
    std::uint8_t moves = 0;
    std::uint8_t closed = 0;  // ends of the source that are no more
    std::uint8_t opened = 0;  // ends that are new in the target
    std::array<std::uint8_t, 2> closed_at{};
    std::array<std::uint8_t, 2> opened_at{};
  };

  static Cursor child(const LayerIndex& layer, const Slot& slot, Cursor at, std::uint8_t value) {
    const Node& node = layer.set().nodes[at.node];
    for (std::uint8_t earlier = 0; earlier < value; ++earlier) {
      at.state += layer.states(node[earlier], at.ends + (slot.is_strand_end(earlier) ? 1 : 0));
    }
    return {at.state, node[value], at.ends + (slot.is_strand_end(value) ? 1 : 0)};
  }

  bool in_range(Cursor target) const {
    return target.state < last_ && target.state + view_.target->states(target.node, target.ends) > first_;
  }

  void descend(std::size_t level, Cursor source, Cursor target, Touched touched) {
    if (moves_from_[level] == 0 || touched.moves == 2) return finish(level, source, target, touched);
    const Slot& slot = view_.step->slots[level];
    for (const SlotChange change : slot.changes) {
      const unsigned moves = touched.moves + change.moves;
      if (moves > 2 || moves + moves_from_[level + 1] < 2) continue;
      if (slot.outside && view_.step->start_weight > 1 &&
          starting_ != (change.to - change.from == kStartDoor))
        continue;
      const Cursor from = slot.in_source ? child(*view_.source, slot, source, change.from) : source;
      const Cursor to = slot.in_target ? child(*view_.target, slot, target, change.to) : target;
      if (from.node == kNoPattern || to.node == kNoPattern || !in_range(to)) continue;
      Touched now = touched;
      now.moves = static_cast<std::uint8_t>(moves);
      if (change.moves == 1 && slot.is_strand_end(change.from)) {
        now.closed_at[now.closed++] = static_cast<std::uint8_t>(source.ends);
      } else if (change.moves == 1) {
        now.opened_at[now.opened++] = static_cast<std::uint8_t>(target.ends);
      }
      descend(level + 1, from, to, now);
    }
  }

  // Both moves are chosen, so the slots below keep their values.
  void finish(std::size_t level, Cursor source, Cursor target, const Touched& touched) {
    if (touched.moves != 2) return;
    const auto& slots = view_.step->slots;
    for (; level < slots.size(); ++level) {
      const Slot& slot = slots[level];
      if (slot.in_source && slot.in_target) return finish_each_value(level, source, target, touched);
      if (slot.in_source) source.node = view_.source->set().nodes[source.node][0];
      if (slot.in_target) target.node = view_.target->set().nodes[target.node][0];
    }
    if (source.node != kNoPattern && target.node != kNoPattern && target.state >= first_)
      add_block(source, target, touched);
  }

  void finish_each_value(std::size_t level, Cursor source, Cursor target, const Touched& touched) {
    const Node& from = view_.source->set().nodes[source.node];
    const Node& to = view_.target->set().nodes[target.node];
    for (unsigned value = 0; value <= 2 && target.state < last_; ++value) {
      const unsigned end = value == 1 ? 1 : 0;
      const std::uint64_t beyond = target.state + view_.target->states(to[value], target.ends + end);
      if (from[value] != kNoPattern && to[value] != kNoPattern && beyond > first_) {
        finish(level + 1, {source.state, from[value], source.ends + end},
               {target.state, to[value], target.ends + end}, touched);
      }
      source.state += view_.source->states(from[value], source.ends + end);
      target.state = beyond;
    }
  }

  void add_block(Cursor source, Cursor target, const Touched& touched) {
    // Places count from the last slot, since the adder is slowest at place 0 and the outside is often
    // touched.
    const auto closed = [&](std::size_t i) {
      return static_cast<std::uint8_t>(source.ends - 1 - touched.closed_at[i]);
    };
    const auto opened = [&](std::size_t i) {
      return static_cast<std::uint8_t>(target.ends - 1 - touched.opened_at[i]);
    };
    Relink relink{Relink::kMove, static_cast<std::uint8_t>(source.ends), 0, 0};
    if (touched.closed == 2) {
      relink = {Relink::kJoin, relink.ends, closed(1), closed(0)};
    } else if (touched.opened == 2) {
      // With no strand left the cycle has closed, and then nothing may follow.
      if (source.ends == 0 && !view_.is_first) return;
      relink = {Relink::kBegin, relink.ends, opened(1), opened(0)};
    } else if (touched.closed == 1) {
      relink = {Relink::kMove, relink.ends, closed(0), opened(0)};
    }
    blocks_.add(relink, source_ + source.state * blocks_.digits(),
                sums_ + (target.state - first_) * blocks_.digits());
  }

  BlockAdder<Digit, kDigits> blocks_;
  StepView view_;
  const Digit* source_;
  std::vector<unsigned> moves_from_;  // by level: the most that this slot and those below can account for
  std::uint64_t first_ = 0;
  std::uint64_t last_ = 0;
  std::uint64_t* sums_ = nullptr;
  bool starting_ = false;  // only the tours that start on the swept square
};

}  // namespace ktour
