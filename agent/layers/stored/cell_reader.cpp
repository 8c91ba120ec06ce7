#include "agent/layers/stored/cell_sections.hpp"

namespace ktour {
namespace cells {
namespace {

// Reads every cell twice: first the sizes of its blocks, which lay out the chunks, and then the blocks.
class CellReader {
 public:
  CellReader(std::span<const CellFile> cells, const LayerPart& part, PackedStore& store)
      : cells_(cells),
        part_(part),
        store_(store),
        whole_(store.plan(), {part.half, part.layer}),
        own_(store.plan(), part) {}

  PackedLayer read(std::uint64_t& bytes_read) {
    sizes_.resize(own_.size());
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) read_sizes(cell);
    if (patterns_seen_ != own_.size()) throw std::logic_error("the cells of a column do not cover it");
    lay_out_chunks();
    for (const Section& section : sections_) {
      read_blocks(section);
      bytes_read += (section.head.patterns + section.head.block_words) * sizeof(Word);
    }
    return store_.layer_of(part_, chunks_);
  }

 private:
  struct Section {
    std::size_t cell;
    std::uint64_t number;
    std::uint64_t sizes_offset;
    SectionHead head;
  };

  SectionStream open(std::size_t cell, std::uint64_t section) const {
    if (::access(cells_[cell].path.c_str(), F_OK) != 0 && errno == ENOENT)
      throw BadCell(cell, cells_[cell], "missing");
    return {cells_[cell].path, O_RDONLY, cells_[cell], section};
  }

  void require(bool sound, std::size_t cell) const {
    if (!sound) throw BadCell(cell, cells_[cell], "damaged, or another run's");
  }

  std::vector<Word> sizes_of(const Section& section, SectionStream& file) const {
    std::vector<Word> sizes(section.head.patterns);
    file.begin_reading(section.sizes_offset, sizes.size() * sizeof(Word));
    require(file.read(sizes.data(), sizes.size() * sizeof(Word)) && file.sum_matches(), section.cell);
    return sizes;
  }

  void read_sizes(std::size_t cell) {
    for (std::uint64_t number = 0, offset = 0;; ++number) {
      SectionStream file = open(cell, number);
      Section section{cell, number, offset + sizeof(SectionHead) + kSumBytes};
      file.begin_reading(offset, sizeof(SectionHead));
      require(file.read(&section.head, sizeof(SectionHead)) && file.sum_matches(), cell);
      if (section.head.patterns == 0) return;
      offset = section.sizes_offset + (section.head.patterns + section.head.block_words) * sizeof(Word) +
               2 * kSumBytes;
      if (!section.head.part.meets(part_)) continue;
      const std::vector<Word> sizes = sizes_of(section, file);
      const Word* size = sizes.data();
      for_each_run(whole_, section.head.part, own_, part_, [&](std::uint64_t first, std::uint64_t count) {
        if (first != kNotInPart) std::copy_n(size, count, &sizes_[first]);
        patterns_seen_ += first != kNotInPart ? count : 0;
        size += count;
      });
      sections_.push_back(section);
    }
  }

  void lay_out_chunks() {
    for (const PlannedRange& range : store_.ranges_of(own_, nullptr)) {
      const std::span sizes = std::span(sizes_).subspan(range.patterns.first, range.patterns.size());
      std::size_t words = 0;
      for (const Word size : sizes) words += size;
      const std::span<char> room =
          words > 0 ? store_.take((sizes.size() + words) * sizeof(Word)) : std::span<char>();
      chunks_.push_back({range.patterns, room});
      auto* const offsets = reinterpret_cast<Word*>(room.data());
      for (std::size_t i = 0, used = sizes.size(); words > 0 && i < sizes.size(); used += sizes[i++])
        offsets[i] = sizes[i] == 0 ? 0 : static_cast<Word>(used);
    }
    sizes_ = std::vector<Word>();
  }

  void read_blocks(const Section& section) {
    SectionStream file = open(section.cell, section.number);
    const std::vector<Word> sizes = sizes_of(section, file);
    file.begin_reading(section.sizes_offset + sizes.size() * sizeof(Word) + kSumBytes,
                       section.head.block_words * sizeof(Word));
    const Word* size = sizes.data();
    std::size_t hint = 0;
    // Neighbours in a chunk are neighbours in the file too.
    const auto read_run = [&](const Chunk* chunk, std::uint64_t from, std::uint64_t to) {
      Word* room = nullptr;
      std::size_t words = 0;
      for (; from < to; ++from, words += *size++) {
        if (words == 0 && *size > 0 && chunk != nullptr)
          room = const_cast<Word*>(words_of(*chunk) + words_of(*chunk)[from]);
      }
      require(file.read(room, words * sizeof(Word)), section.cell);
    };
    for_each_run(whole_, section.head.part, own_, part_, [&](std::uint64_t first, std::uint64_t count) {
      if (first == kNotInPart) return read_run(nullptr, 0, count);
      for_each_chunk(
          chunks_, hint, first, count,
          [&](const Chunk& chunk, std::uint64_t from, std::uint64_t to) { read_run(&chunk, from, to); });
    });
    require(file.sum_matches(), section.cell);
  }

  std::span<const CellFile> cells_;
  LayerPart part_;
  PackedStore& store_;
  PatternIndex whole_;
  PatternIndex own_;
  std::vector<Word> sizes_;  // by pattern of the part
  std::uint64_t patterns_seen_ = 0;
  std::vector<Section> sections_;
  std::vector<Chunk> chunks_;
};

}  // namespace
}  // namespace cells

BadCell::BadCell(std::size_t number, const CellFile& cell, std::string_view fault)
    : RunError("the tile file '{}' is {}", cell.path.string(), fault), index(number) {}

PackedLayer read_cells(std::span<const CellFile> cells, const LayerPart& part, PackedStore& store,
                       std::uint64_t& bytes_read) {
  return cells::CellReader(cells, part, store).read(bytes_read);
}

}  // namespace ktour
