// The tour that stands for a class in a listing, found without building the whole class.
#pragma once

#include "common/symmetry.hpp"

namespace ktour {

class LeastMember {
 public:
  // Under kDirected this only turns a closed tour to begin on the anchor.
  LeastMember(const Question& question, Listing listing);

  // Valid until the next call, and while `tour` is.
  TourView of(TourView tour);

 private:
  bool closed_;
  Cell anchor_;
  std::vector<Symmetry> group_;
  Tour least_;
};

}  // namespace ktour
