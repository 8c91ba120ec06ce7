// The record of moves that lets the vector kernel list tours in square order without sorting.
//
// Every move tried gets a number and notes its link: 2n if it follows move n, or 2n+1 if it is the
// alternative tried after move n. Alternatives are tried in square order, so walking the links that lead
// to a tour, "follows" first, gives the tours in order. The first numbers stand for the roots.
#pragma once

#include <cstdlib>
#include <memory>
#include <utility>

#include "agent/walk/kernel.hpp"
#include "agent/walk/lane_layout.hpp"

namespace ktour {

template <class Lane>
class Trail {
 public:
  void restart(std::size_t capacity) {
    if (capacity > capacity_) {
      // Left uninitialised, or zeroed by calloc, so that only the pages in use cost memory.
      links_.reset(new Lane[capacity]);
      squares_.reset(new Lane[capacity]);
      onward_.reset(static_cast<std::uint32_t*>(std::calloc(2 * capacity, sizeof(std::uint32_t))));
      if (!onward_) throw std::bad_alloc();
      capacity_ = capacity;
    }
    size_ = kMostRoots;
    last_moves_.clear();
  }

  // Numbers for `count` more moves; returns the first.
  std::size_t extend(std::size_t count) { return std::exchange(size_, size_ + count); }
  Lane* links() { return links_.get(); }
  Lane* squares() { return squares_.get(); }

  void add_last_move(Lane link, Lane square) {
    last_moves_.push_back(static_cast<std::uint32_t>(size_));
    links_[size_] = link;
    squares_[size_++] = square;
  }

  void list_tours(std::span<const Root> roots, const LaneLayout& layout, std::size_t length,
                  std::vector<Steps>& tours) {
    for (const std::uint32_t move : last_moves_) connect(move);
    tours.resize(last_moves_.size());
    Steps* out = tours.data();
    for (std::size_t i = 0; i < roots.size(); ++i) {
      out = list_below(std::exchange(onward_[2 * i], 0), roots[i].path, layout, length, out);
    }
  }

 private:
  struct Free {
    void operator()(std::uint32_t* memory) const { std::free(memory); }
  };

  // Turns the links round, from a tour's last move back to where an earlier tour has done so.
  void connect(std::uint32_t move) {
    for (;;) {
      const auto link = static_cast<std::uint32_t>(links_[move]);
      onward_[link] = move;
      move = link / 2;
      if (move < kMostRoots || onward_[link ^ 1U] != 0) return;
    }
  }

  // Leaves `onward_` zeroed for the next batch.
  Steps* list_below(std::uint32_t move, const Path& root, const LaneLayout& layout, std::size_t length,
                    Steps* out) {
    struct Place {
      std::uint32_t move;
      std::uint32_t step;
    };
    std::array<Place, kMostWalkSquares + 2> alternatives{};  // the bottom one, move 0, ends the loop
    std::size_t waiting = 1;
    Steps steps = root.steps;
    std::uint32_t* const onward = onward_.get();
    const Lane* const squares = squares_.get();
    const unsigned colour_mask = layout.halved ? 1 : 0;
    const unsigned first_colour = layout.colour_of[root[0]];
    for (std::uint32_t step = root.length; move != 0;) {
      const std::uint32_t follower = std::exchange(onward[2 * move], 0);
      const std::uint32_t alternative = std::exchange(onward[2 * move + 1], 0);
      steps[step] = layout.vertex_at[(first_colour + step) & colour_mask][lowest(squares[move])];
      if (step + 1 == length) {
        *out++ = steps;
        move = alternatives[--waiting].move;
        step = alternatives[waiting].step;
        continue;
      }
      // Written without branches, which would be guesses here.
      const bool follows = follower != 0;
      alternatives[waiting] = {alternative, step};
      waiting += static_cast<std::size_t>(follows & (alternative != 0));
      move = follows ? follower : alternative;
      step += follows ? 1 : 0;
    }
    return out;
  }

  std::unique_ptr<Lane[]> links_;
  std::unique_ptr<Lane[]> squares_;
  std::unique_ptr<std::uint32_t[], Free> onward_;  // by link: the move that has it, if that leads to a tour
  std::vector<std::uint32_t> last_moves_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace ktour
