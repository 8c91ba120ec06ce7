#include "agent/halves/block_links.hpp"

#include <algorithm>
#include <cassert>

namespace ktour {
namespace {

// Listing the links below a pair of nodes pays only if the pair is reached often, as it is in a large layer.
std::size_t tail_slots(const PatternIndex& target) {
  return target.size() < 1 << 17 ? 3 : target.size() < 1 << 19 ? 4 : target.size() < 1 << 21 ? 5 : 6;
}

}  // namespace

BlockLinks::BlockLinks(const Step& step, const PatternIndex& source, const PatternIndex& target)
    : step_(step),
      source_(source),
      target_(target),
      first_tail_slot_(step.slots.size() - std::min(step.slots.size(), tail_slots(target))),
      moves_below_(step.slots.size()) {
  for (std::size_t slot = step.slots.size() - 1; slot > 0; --slot) {
    unsigned most = 0;
    for (const SlotChange change : step.slots[slot].changes) most = std::max<unsigned>(most, change.moves);
    moves_below_[slot - 1] = moves_below_[slot] + most;
  }
}

const std::vector<BlockLinks::Tail>& BlockLinks::tails_below(const Descent& head) {
  assert(head.target.node < 1U << 30);
  const std::uint64_t key = std::uint64_t{head.source.node} << 32 | head.target.node << 2 | head.moves;
  const auto [known, is_new] = tails_.try_emplace(key);
  std::vector<Tail>& tails = known->second;
  if (!is_new) return tails;
  descend(first_tail_slot_, {{head.source.node, 0}, {head.target.node, 0}, head.moves}, {0, UINT64_MAX},
          [&](std::size_t slot, const Descent& at) {
            if (slot < step_.slots.size()) return false;
            assert(at.moves == 2);
            tails.push_back({static_cast<std::uint16_t>(at.source.before),
                             static_cast<std::uint16_t>(at.target.before), at.change});
            return true;
          });
  // Like links side by side spare the adder mispredicted branches.
  std::ranges::stable_sort(tails, {},
                           [](const Tail& tail) { return tail.change.ends[1] << 8 | tail.change.ends[0]; });
  return tails;
}

std::vector<PatternRange> BlockLinks::sources_of(PatternRange targets) const {
  std::vector<PatternRange> sources;
  descend(0, start(), targets, [&](std::size_t /*slot*/, const Descent& at) {
    const bool inside = at.target.before >= targets.first &&
                        at.target.before + target_.patterns(at.target.node) <= targets.last;
    if (inside) sources.push_back({at.source.before, at.source.before + source_.patterns(at.source.node)});
    return inside;
  });
  return sources;
}

}  // namespace ktour
