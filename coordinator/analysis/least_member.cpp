#include "coordinator/analysis/least_member.hpp"

#include <algorithm>
#include <functional>
#include <limits>

namespace ktour {

LeastMember::LeastMember(const Question& question, Listing listing)
    : closed_(question.closed), anchor_(question.anchor()), group_(question_symmetries(question)) {
  if (listing == Listing::kDistinct) return;
  group_.erase(group_.begin() + 1, group_.end());
  if (listing == Listing::kUndirected && question.reversible())
    group_.push_back({group_.front().motion, true});
}

TourView LeastMember::of(TourView tour) {
  if (group_.size() == 1 && (!closed_ || tour.front() == anchor_)) return tour;
  const std::size_t size = tour.size();
  least_.assign(size, std::numeric_limits<Cell>::max());
  // Most images of an open tour lose on their first square.
  const auto first_cell = [&](const Symmetry& symmetry) {
    return symmetry.motion(symmetry.reverses ? tour.back() : tour.front());
  };
  Cell least_first = std::numeric_limits<Cell>::max();
  for (const Symmetry& symmetry : group_) least_first = std::min(least_first, first_cell(symmetry));
  for (const Symmetry& symmetry : group_) {
    if (!closed_ && first_cell(symmetry) != least_first) continue;
    std::size_t place = symmetry.reverses ? size - 1 : 0;
    if (closed_)
      place = static_cast<std::size_t>(std::ranges::find(tour, anchor_, std::cref(symmetry.motion)) -
                                       tour.begin());
    const std::size_t stride = symmetry.reverses ? size - 1 : 1;
    const auto next_cell = [&] {
      const Cell cell = symmetry.motion(tour[place]);
      place += stride;
      if (place >= size) place -= size;
      return cell;
    };
    std::size_t step = 0;
    Cell cell = next_cell();
    while (cell == least_[step] && step + 1 < size) {
      cell = next_cell();
      ++step;
    }
    if (cell >= least_[step]) continue;
    least_[step] = cell;
    while (++step < size) least_[step] = next_cell();
  }
  return least_;
}

}  // namespace ktour
