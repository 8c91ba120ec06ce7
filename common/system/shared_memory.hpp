// Zeroed memory that processes forked later share. It has no name, so it cannot outlive them, and it does
// not draw on /dev/shm. Only lock-free atomics may guard it: a killed agent would never release a lock.
#pragma once

#include <cstddef>
#include <new>

namespace ktour {

// Memory that one process keeps to itself gets huge pages for the asking.
enum class Sharing { kWithAgents, kNone };

class SharedMemory {
 public:
  // Pages cost nothing until they are touched. Throws RunError.
  explicit SharedMemory(std::size_t bytes, Sharing sharing = Sharing::kWithAgents);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  char* data() const { return data_; }
  std::size_t size() const { return size_; }

  // Asks for huge pages behind these bytes, which spares most page faults. Contents stay as they are.
  void prefer_huge_pages(std::size_t offset, std::size_t bytes) const;

 private:
  char* data_;
  std::size_t size_;
};

// One value in shared memory.
template <class T>
class Shared {
 public:
  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  SharedMemory memory_{sizeof(T)};
  T* value_ = new (memory_.data()) T();
};

}  // namespace ktour
