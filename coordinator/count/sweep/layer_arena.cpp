#include "coordinator/count/sweep/layer_arena.hpp"

#include <cassert>

#include "agent/layers/dense/layer_index.hpp"
#include "common/system/huge_pages.hpp"
#include "common/system/wire.hpp"

namespace ktour {
namespace {

constexpr std::size_t kPreparedAtOnce = 16 * kHugePage;

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

}  // namespace

LayerArena::LayerArena(const SweepPlan& plan, std::size_t bytes)
    : plan_(plan),
      memory_(round_up(bytes + 16, bytes > kPreparedAtOnce ? kHugePage : 64)),
      unused_{0, bytes > kPreparedAtOnce ? memory_.size() : 0} {
  go_to_start();
}

std::uint64_t LayerArena::states(std::size_t layer) const {
  return static_cast<std::uint64_t>(plan_.layers.at(layer).states);
}

std::size_t LayerArena::bytes(std::size_t layer, CounterWidth width) const {
  return round_up(states(layer) * width.bytes(), 8);
}

StoredLayer LayerArena::place(std::size_t layer, CounterWidth width) const {
  assert(bytes(layer, width) <= memory_.size());
  return {layer % 2 == 0 ? 0 : memory_.size() - bytes(layer, width), width};
}

std::span<char> LayerArena::counters() const {
  return {memory_.data() + source_.offset, states(layer_) * source_.width.bytes()};
}

bool LayerArena::go_to(std::size_t layer, CounterWidth width) {
  if (bytes(layer, width) > memory_.size()) return false;
  layer_ = layer;
  source_ = place(layer, width);
  return true;
}

void LayerArena::go_to_start() {
  assert(states(0) == 1);  // the empty frontier
  go_to(0, {});
  *reinterpret_cast<std::uint32_t*>(counters().data()) = 1;
}

bool LayerArena::place_target(CounterWidth width) {
  assert(!at_last_layer() && width.digits >= source_.width.digits);
  if (bytes(layer_, source_.width) + bytes(layer_ + 1, width) > memory_.size()) return false;
  target_ = place(layer_ + 1, width);
  return true;
}

std::optional<LayerArena::Bytes> LayerArena::take_unused_stretch() {
  const std::size_t size = std::min(kPreparedAtOnce, unused_.to - unused_.from);
  if (size == 0) return std::nullopt;
  if (target_.offset == 0 && unused_.from < bytes(layer_ + 1, target_.width)) {
    unused_.from += size;
    return Bytes{unused_.from - size, unused_.from};
  }
  if (target_.offset == 0 || unused_.to <= target_.offset) return std::nullopt;
  unused_.to -= size;
  return Bytes{unused_.to, unused_.to + size};
}

void LayerArena::advance() {
  assert(!at_last_layer());
  source_ = target_;
  ++layer_;
}

BigCount LayerArena::finished_tours(CounterBits bits) const {
  const PatternSet& set = *plan_.layers[layer_].set;
  NodeId node = set.root;
  std::uint64_t state = 0;
  if (set.has_outside && node != kNoPattern) {  // the patterns that have used both doors stand last
    const LayerIndex index(plan_.layers[layer_]);
    node = set.nodes[node][kStartDoor | kEndDoor];
    state = index.size() - index.states(node, 0);
  }
  while (node > kWholePattern) node = set.nodes[node][0];
  if (node == kNoPattern) return 0;
  std::string_view digits(counters().data() + state * source_.width.bytes(), source_.width.bytes());
  if (source_.width.narrow()) return take_value<std::uint32_t>(digits);
  BigCount count;
  for (std::size_t shift = 0; !digits.empty(); shift += bits.digit)
    count += BigCount(take_value<std::uint64_t>(digits)) << shift;
  return count;
}

}  // namespace ktour
