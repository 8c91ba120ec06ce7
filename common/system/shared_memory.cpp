#include "common/system/shared_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>

#include "common/system/errors.hpp"
#include "common/system/file_descriptor.hpp"
#include "common/system/huge_pages.hpp"
#include "common/system/text.hpp"

namespace ktour {
namespace {

// A huge page must be aligned both in the address space and in the shared object, so look for such an
// address.
void* aligned_address_hint(std::size_t bytes) {
  if (bytes < kHugePage) return nullptr;
  std::size_t room = bytes + kHugePage;
  void* const found = ::mmap(nullptr, room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (found == MAP_FAILED) return nullptr;
  ::munmap(found, room);
  void* address = found;
  return std::align(kHugePage, bytes, address, room);
}

}  // namespace

SharedMemory::SharedMemory(std::size_t bytes, Sharing sharing)
    : data_(static_cast<char*>(::mmap(aligned_address_hint(bytes), bytes, PROT_READ | PROT_WRITE,
                                      MAP_ANONYMOUS | (sharing == Sharing::kNone ? MAP_PRIVATE : MAP_SHARED),
                                      -1, 0))),
      size_(bytes) {
  if (data_ == MAP_FAILED)
    throw RunError("cannot map {} of shared memory: {}", rough_bytes(static_cast<double>(bytes)),
                   system_error_text());
  if (sharing == Sharing::kNone) ::madvise(data_, size_, MADV_HUGEPAGE);
}

SharedMemory::~SharedMemory() { ::munmap(data_, size_); }

void SharedMemory::prefer_huge_pages(std::size_t offset, std::size_t bytes) const {
  const std::size_t end = std::min(offset + bytes, size_ / kHugePage * kHugePage);
  for (std::size_t page = (offset + kHugePage - 1) / kHugePage * kHugePage; page < end; page += kHugePage) {
    static_cast<void>(*static_cast<volatile char*>(data_ + page));  // an empty range is not collapsed
    ktour::prefer_huge_pages(data_ + page, kHugePage);
  }
}

}  // namespace ktour
