#include "common/system/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace ktour {

void prefer_huge_pages(void* data, std::size_t bytes) {
  constexpr int kCollapse = 25;  // MADV_COLLAPSE, from Linux 6.1
  if (std::align(kHugePage, kHugePage, data, bytes) == nullptr) return;
  for (const int advice : {MADV_HUGEPAGE, kCollapse}) ::madvise(data, bytes / kHugePage * kHugePage, advice);
}

}  // namespace ktour
