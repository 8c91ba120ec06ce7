// Huge pages spare a large job many faults and misses of the TLB, but would cost a small one more than all
// its work. So arrays are only laid out for them, and get them once the job has shown its size.
#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <boost/core/noinit_adaptor.hpp>
#include <cstddef>
#include <vector>

namespace ktour {

constexpr std::size_t kHugePage = 2 << 20;

// New elements are not zeroed, so they cost no memory until they are written.
template <class T>
using LargeVector = std::vector<T, boost::noinit_adaptor<boost::alignment::aligned_allocator<T, kHugePage>>>;

// For the huge pages that lie wholly within these bytes, at once if they are in use, and otherwise when they
// are first touched. Contents stay as they are. A kernel may refuse, which costs only time.
void prefer_huge_pages(void* data, std::size_t bytes);

template <class T>
void prefer_huge_pages(LargeVector<T>& array) {
  prefer_huge_pages(array.data(), array.capacity() * sizeof(T));
}

}  // namespace ktour
