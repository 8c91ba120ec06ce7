// What the reader and the writer of cells share: a section's head, the order of its patterns, and its
// checksums.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cstring>

#include "agent/layers/stored/cell_file.hpp"
#include "common/system/checksum.hpp"
#include "common/system/file_descriptor.hpp"
#include "common/system/text.hpp"

namespace ktour::cells {

constexpr std::size_t kCellBufferBytes = 256 << 10;
constexpr std::size_t kSumBytes = 16;
constexpr std::uint64_t kNotInPart = UINT64_MAX;

struct SectionHead {
  LayerPart part;
  std::uint64_t patterns = 0;  // none in the last section
  std::uint64_t block_words = 0;
};

// Calls `use(first, count)` for each run of the section's patterns, in order. `first` is the number that
// `own` gives the run's first pattern, or kNotInPart. Below the last slot that either restricts, a node's
// patterns are one run.
template <class Use>
void for_each_run(const PatternIndex& whole, const LayerPart& section, const PatternIndex& own,
                  const LayerPart& own_part, const Use& use) {
  const auto depth = static_cast<std::size_t>(std::bit_width(section.restricted() | own_part.restricted()));
  const auto descend = [&](const auto& self, std::size_t slot, NodeId node, PatternIndex::Branch at) -> void {
    if (slot == depth) return use(at.node == kNoPattern ? kNotInPart : at.before, whole.patterns(node));
    for (std::size_t value = 0; value <= 2; ++value) {
      const NodeId child = whole.branch(node, value).node;
      if (child == kNoPattern || (section.barred[value] >> slot & 1) != 0) continue;
      const PatternIndex::Branch& below = own.branch(at.node, value);
      self(self, slot + 1, child, {below.node, at.before + below.before});
    }
  };
  if (whole.root() != kNoPattern) descend(descend, 0, whole.root(), {own.root(), 0});
}

// Calls `use(chunk, from, to)` for the run's patterns in each chunk, numbered within that chunk.
template <class Use>
void for_each_chunk(std::span<const Chunk> chunks, std::size_t& hint, std::uint64_t first,
                    std::uint64_t count, const Use& use) {
  for (const std::uint64_t last = first + count; first < last;) {
    if (first - chunks[hint].patterns.first >= chunks[hint].patterns.size()) {
      hint = static_cast<std::size_t>(
          std::ranges::upper_bound(chunks, first, {}, [](const Chunk& c) { return c.patterns.last; }) -
          chunks.begin());
    }
    const PatternRange patterns = chunks[hint].patterns;
    const std::uint64_t to = std::min(last, patterns.last);
    use(chunks[hint], first - patterns.first, to - patterns.first);
    first = to;
  }
}

inline const Word* words_of(const Chunk& chunk) { return reinterpret_cast<const Word*>(chunk.bytes.data()); }

// Buffers one section's bytes to or from a file, and sums them up.
class SectionStream {
 public:
  SectionStream(const std::filesystem::path& path, int flags, const CellFile& cell, std::uint64_t section)
      : name_(in_quotes(path.string())),
        file_(::open(path.c_str(), flags | O_CLOEXEC, 0666)),
        seal_(fmt::format("{} {}", cell.seal, section)) {
    if (!file_.is_open()) throw RunError("cannot open the tile file {}: {}", name_, system_error_text());
    sum_.add(seal_);
  }

  int fd() const { return file_.get(); }

  void write(const void* bytes, std::size_t size) {
    if (used_ + size > kCellBufferBytes) flush();
    if (size > kCellBufferBytes) return write_through({static_cast<const char*>(bytes), size});
    std::memcpy(&buffer_[used_], bytes, size);
    used_ += size;
  }

  void write_sum() {
    flush();
    write_all(fd(), take_sum(), name_);
  }

  // The next read() calls take `size` bytes from that place on, and sum_matches() the checksum after them.
  void begin_reading(std::uint64_t offset, std::uint64_t size) {
    ::lseek(fd(), static_cast<off_t>(offset), SEEK_SET);
    left_ = size;
    used_ = held_ = 0;
  }

  // Skips the bytes if there is no room to put them. False if the file or the stretch has too few.
  bool read(void* room, std::size_t size) {
    for (auto* to = static_cast<char*>(room); size > 0;) {
      if (used_ == held_) {
        left_ -= held_ =
            read_fully(fd(), buffer_.get(), std::min<std::uint64_t>(left_, kCellBufferBytes), name_);
        used_ = 0;
        if (held_ == 0) return false;
        sum_.add({buffer_.get(), held_});
      }
      const std::size_t some = std::min(size, held_ - used_);
      if (to != nullptr) to = std::copy_n(&buffer_[used_], some, to);
      used_ += some;
      size -= some;
    }
    return true;
  }

  bool sum_matches() {
    std::string stored(kSumBytes, ' ');
    return left_ == 0 && used_ == held_ && read_fully(fd(), stored.data(), kSumBytes, name_) == kSumBytes &&
           stored == take_sum();
  }

 private:
  void flush() { write_through({buffer_.get(), std::exchange(used_, 0)}); }

  void write_through(std::string_view bytes) {
    sum_.add(bytes);
    write_all(fd(), bytes, name_);
  }

  std::string take_sum() {
    const std::string hex = std::exchange(sum_, {}).hex();
    sum_.add(seal_);
    return hex;
  }

  std::string name_;
  FileDescriptor file_;
  std::string seal_;
  Checksum sum_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kCellBufferBytes);
  std::size_t used_ = 0;
  std::size_t held_ = 0;
  std::uint64_t left_ = 0;
};

}  // namespace ktour::cells
