// The vector kernel walks a subtree breadth first, and merges equal positions on the way.
//
// Method: the dynamic programming of Bellman, and of Held and Karp, over the positions that pruning leaves.
// Two paths with the same head and the same squares left have the same endings, so they become one position
// that weighs as much as both. A layer keeps a list of positions for each head, and one round does this to
// each list:
//
//     merge  through a hash table with one place for a key; a clash only loses a merge
//     prune  a block of positions at a time (simd_pruner.hpp)
//     move   twice, onto the next layer's lists; merging after every move costs more than it saves
//
// A position is one word. From the low end it has a bit for each square left, the number of marked moves, and
// its weight. A listing has the number of the way that led there instead of those two (way_graph.hpp).
#include "agent/walk/simd_kernel.hpp"

#include <cstring>

#include "agent/walk/position_lists.hpp"
#include "agent/walk/way_graph.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agent/walk/simd_kernel.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "agent/walk/simd_pruner.hpp"

HWY_BEFORE_NAMESPACE();
namespace ktour::HWY_NAMESPACE {

class SimdKernel final : public Kernel {
  using Node = Subgraph::Node;
  using Word = std::uint64_t;

 public:
  SimdKernel(const WalkPlan& plan, const KernelChoice& choice)
      : plan_(plan),
        ways_(choice.listing ? std::make_unique<WayGraph>(choice.halvings) : nullptr),
        memory_(choice.page_halvings()) {}

  // The more squares a word holds, the fewer bits are left to number the ways of a layer.
  double share_of_batch(std::size_t squares_left) const override {
    if (squares_left > kMostSquaresLeft) return 0;
    return ways_ ? std::min(1.0, static_cast<double>(bit(kMostSquaresLeft - squares_left)) / 12.0) : 1;
  }

  bool search(const Root& root, Harvest& harvest) override {
    graph_.load(plan_, root.position);
    assert(graph_.squares() >= 1 && graph_.squares() <= kMostSquaresLeft);
    pruner_.load();
    one_mark_ = plan_.by_orbits() && !ways_ ? bit(graph_.squares()) : 0;
    key_bits_ = graph_.squares() + (one_mark_ != 0 ? kMarkBits : 0);
    length_ = root.path.length;
    if (ways_) ways_->clear(64 - key_bits_);
    try {
      queue_[queued_++] = (bit(graph_.squares()) - 1) | (ways_ ? 0 : bit(key_bits_));
      runs_.assign(1, {graph_.head(), 1});
      for (end_round(); length_ < plan_.size(); end_round()) {
        for (Node head = 0; head < graph_.head(); ++head) merge_and_move(head);
      }
    } catch (const SubtreeTooWide&) {
      abandon();
      return false;
    }
    for (Node end = 0; end < graph_.head(); ++end) reap(root.position, end, harvest);
    return !ways_ || ways_->list_tours(root.path, plan_.size(), harvest.tours);
  }

 private:
  static constexpr std::size_t kMostSquaresLeft = 48;
  static constexpr std::size_t kMarkBits = 3;
  static constexpr std::size_t kPage = KernelMemory::kPageWords;
  static_assert(WalkPlan::kMostMotions <= 1U << kMarkBits);  // the root has made one marked move

  static constexpr Word bit(std::size_t number) { return Word{1} << number; }

  // The root moves once if an odd number of squares is left.
  bool moves_twice() const { return (plan_.size() - length_) % 2 == 0; }

  template <class Use>
  HWY_INLINE void read_pages(PositionList& list, const Use& use) {
    for (auto page = list.take_page(); page.data() != nullptr; page = list.take_page()) {
      memory_.give_back(page.data());  // `use` reads it all before it can take another
      use(page);
    }
  }

  void merge_and_move(Node head) {
    const std::size_t size = layer_[head].size();
    if (size == 0) return;
    runs_.push_back({head, queued_});
    const int bits = std::clamp(static_cast<int>(std::bit_width(size * 3 / 4)), 3, memory_.table_bits());
    read_pages(layer_[head], [&](std::span<const Word> page) HWY_ATTR {
      queued_ += ways_ ? merge<true>(page, bits) : merge<false>(page, bits);
      move_full_blocks();
    });
    Word* const table = memory_.table();
    for (std::size_t first = 0; first < bit(bits); first += kPage) {
      const std::size_t last = std::min(first + kPage, bit(bits));
      Word* out = queue_ + queued_;
      for (std::size_t i = first; i < last; i += kLanes) {
        out += pack_words(load_words(table + i), out);
        store_words(no_bits(), table + i);
      }
      queued_ = static_cast<std::size_t>(out - queue_);
      move_full_blocks();
    }
  }

  // Puts positions into the table, and queues those that they push out. The table is then read in the order
  // of the hash, and a move only adds a constant to that, so the next round goes through the table in order.
  template <bool kListing>
  HWY_NOINLINE std::size_t merge(std::span<const Word> positions, int table_bits) {
    constexpr Word kGoldenRatio = 0x9e3779b97f4a7c15;
    const std::size_t key_bits = key_bits_;
    const Word key = bit(key_bits) - 1;
    const Word multiplier =
        (kGoldenRatio & ~(~Word{0} >> key_bits)) | bit(64 - key_bits);  // drops all but the key
    Word* const table = memory_.table();
    std::uint32_t* const arrivals = kListing ? ways_->arrivals() : nullptr;
    Word* const first = queue_ + queued_;
    Word* out = first;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      __builtin_prefetch(
          &table[positions.data()[i + KernelMemory::kLookAhead] * multiplier >> (64 - table_bits)]);
      const Word position = positions[i];
      Word& place = table[position * multiplier >> (64 - table_bits)];
      const Word held = place;
      // All ones if the keys are equal. A branch would be random.
      const auto equal = static_cast<Word>(static_cast<std::int64_t>(((held ^ position) & key) - 1) >> 63);
      Word same = held & equal;
      if constexpr (kListing) {
        const Word kept = place = same | (position & ~equal);
        arrivals[position >> key_bits] = static_cast<std::uint32_t>(kept >> key_bits);
      } else {
        const Word heavier = place = position + (same & ~key);
        if (HWY_UNLIKELY(heavier < position)) {  // too heavy for one word, so they stay two
          place = position;
          same = 0;
        }
      }
      *out = held ^ same;
      out += held != same ? 1 : 0;
    }
    return static_cast<std::size_t>(out - first);
  }

  void move_full_blocks() {
    runs_.back().end = queued_;
    std::size_t first = 0;
    for (; first + kBlock <= queued_; first += kBlock) {
      // Only the first block can hold earlier heads.
      runs_.back().end = kBlock;
      move_block(queue_ + first);
      runs_.erase(runs_.begin(), runs_.end() - 1);
    }
    queued_ -= first;
    std::memmove(queue_, queue_ + first, queued_ * sizeof(Word));
    runs_.back().end = queued_;
  }

  void end_round() {
    if (queued_ > 0) move_block(queue_);
    queued_ = 0;
    runs_.clear();
    std::swap(layer_, next_layer_);
    if (ways_) ways_->close_layer();
    length_ += moves_twice() ? 2 : 1;
  }

  HWY_NOINLINE void move_block(const Word* block) {
    const bool twice = moves_twice();
    const Bitboard first_allowed = plan_.allowed[length_];
    const Bitboard second_allowed = plan_.allowed[length_ + (twice ? 1 : 0)];
    const auto change_by = [&](const Subgraph::Exit& exit) {
      return (exit.marked ? one_mark_ : 0) - bit(exit.to);
    };
    pruner_.for_each_way(block, runs_, twice,
                         [&](Words movers, const Subgraph::Exit& first, const Subgraph::Exit& second)
                             HWY_ATTR {
                               if (!holds(first_allowed, graph_.vertex(first.to)) ||
                                   !holds(second_allowed, graph_.vertex(second.to)))
                                 return;
                               const Word change = change_by(second) + (twice ? change_by(first) : 0);
                               Slice chosen;
                               chosen.set(movers);
                               PositionList& list = next_layer_[second.to];
                               Word* const out = list.room_for(kBlock + kBurst, memory_);
                               Word* const end = copy_chosen(block, chosen, change, out);
                               if (ways_)
                                 record_ways({out, end}, twice ? first.to : graph_.head(), second.to);
                               list.grew_to(end);
                             });
  }

  static constexpr std::size_t kBurst = 8;

  // It copies in bursts and writes past the end, since a loop that stopped exactly would be mispredicted.
  static HWY_INLINE Word* copy_chosen(const Word* block, const Slice& chosen, Word change, Word* out) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      Word rest = chosen.lanes[lane];
      Word* const end = out + std::popcount(rest);
      do {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < kBurst; ++i, rest &= rest - 1)
          out[i] = block[lane + kLanes * static_cast<std::size_t>(std::countr_zero(rest))] + change;
        out += kBurst;
      } while (rest != 0);
      out = end;
    }
    return out;
  }

  // In bursts too. Each position's number goes into a new way, and that way's number takes its place.
  HWY_INLINE void record_ways(std::span<Word> positions, Node first, Node second) {
    const hn::CappedTag<Word, kBurst> tag;
    const hn::Rebind<std::uint32_t, decltype(tag)> narrow;
    const auto by = hn::Set(narrow, WayGraph::way_by(graph_.vertex(first), graph_.vertex(second)));
    const auto key_bits = static_cast<int>(key_bits_);
    const auto key = hn::Set(tag, bit(key_bits) - 1);
    const auto stride = hn::Set(tag, bit(key_bits) * hn::Lanes(tag));
    auto numbers = hn::ShiftLeftSame(hn::Iota(tag, ways_->next_number()), key_bits);
    static_assert(kBurst <= WayGraph::kOverrun);
    std::uint32_t* const ways = ways_->add_ways(positions.size());
    for (std::size_t burst = 0; burst < positions.size(); burst += kBurst) {
      for (std::size_t i = burst; i < burst + kBurst; i += hn::Lanes(tag), numbers = numbers + stride) {
        const auto these = hn::LoadU(tag, positions.data() + i);
        hn::StoreU(by | hn::TruncateTo(narrow, hn::ShiftRightSame(these, key_bits)), narrow, ways + i);
        hn::StoreU((these & key) | numbers, tag, positions.data() + i);
      }
    }
  }

  void reap(Position whole, Node end, Harvest& harvest) {
    const std::size_t root_marks = whole.marks;
    whole.head = static_cast<std::uint8_t>(graph_.vertex(end));
    read_pages(layer_[end], [&](std::span<const Word> page) {
      const bool is_tour = holds(whole.ends, whole.head);
      for (const Word position : page) {
        assert((position & (bit(graph_.squares()) - 1)) == 0);
        if (ways_) {
          ways_->arrivals()[position >> key_bits_] = is_tour ? 1 : 0;
        } else if (is_tour) {
          whole.marks =
              static_cast<std::uint8_t>(root_marks + ((position & (bit(key_bits_) - 1)) >> graph_.squares()));
          harvest.bins[bin_of(plan_, whole)] += position >> key_bits_;
        }
      }
    });
  }

  void abandon() {
    for (auto* layer : {&layer_, &next_layer_}) {
      for (PositionList& list : *layer) read_pages(list, [](std::span<const Word>) {});
    }
    std::fill_n(memory_.table(), bit(memory_.table_bits()), 0);
    queued_ = 0;
  }

  Subgraph graph_;
  Pruner pruner_{graph_};
  const WalkPlan& plan_;
  std::unique_ptr<WayGraph> ways_;  // only when listing
  KernelMemory memory_;
  std::size_t key_bits_ = 0;
  Word one_mark_ = 0;                                  // 0 if marks are not counted
  std::size_t length_ = 0;                             // of the paths in the layer
  std::vector<PositionList> layer_{kMostWalkSquares};  // by head
  std::vector<PositionList> next_layer_{kMostWalkSquares};

  // Merged positions wait here until they fill a block.
  Word queue_[kPage + 2 * kBlock] = {};
  std::size_t queued_ = 0;
  std::vector<HeadRun> runs_;
};

std::unique_ptr<Kernel> make_for_target(const WalkPlan& plan, const KernelChoice& choice) {
  return std::make_unique<SimdKernel>(plan, choice);
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace ktour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ktour {

HWY_EXPORT(make_for_target);
HWY_EXPORT(target_name);

std::unique_ptr<Kernel> make_simd_kernel(const WalkPlan& plan, const KernelChoice& choice) {
  return HWY_DYNAMIC_DISPATCH(make_for_target)(plan, choice);
}

std::string_view simd_target_name() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace ktour
#endif
