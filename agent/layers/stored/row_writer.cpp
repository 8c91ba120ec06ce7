#include <cassert>
#include <random>

#include "agent/layers/stored/cell_sections.hpp"

namespace ktour {
namespace {

// The words of each pattern's block. Blocks lie in order, so each ends where the next begins.
std::vector<Word> block_sizes(const PackedLayer& layer, std::uint64_t patterns) {
  std::vector<Word> sizes(patterns);
  for (const Chunk& chunk : layer.chunks) {
    auto end = static_cast<Word>(chunk.bytes.size() / sizeof(Word));
    for (std::size_t i = end == 0 ? 0 : chunk.patterns.size(); i-- > 0;) {
      if (const Word offset = cells::words_of(chunk)[i]; offset != 0)
        sizes[chunk.patterns.first + i] = std::exchange(end, offset) - offset;
    }
  }
  return sizes;
}

}  // namespace

std::string unique_tag() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

RowWriter::RowWriter(const HalvesPlan& plan, std::vector<Column> columns)
    : plan_(plan), columns_(std::move(columns)), sections_(columns_.size()), suffix_(unfinished_suffix()) {}

RowWriter::~RowWriter() {
  for (std::size_t i = 0; !committed_ && i < columns_.size(); ++i) ::unlink(unfinished(columns_[i]).c_str());
}

std::filesystem::path RowWriter::unfinished(const Column& column) const {
  return column.cell.path.string() + suffix_;
}

void RowWriter::add(const PackedLayer& layer) {
  using namespace cells;
  const PatternIndex whole(plan_, {layer.part.half, layer.part.layer});
  const PatternIndex own(plan_, layer.part);
  const std::vector<Word> all_sizes = block_sizes(layer, own.size());
  std::vector<Word> sizes;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    SectionHead head{layer.part.within(columns_[i].part)};
    sizes.clear();
    for_each_run(whole, head.part, own, layer.part, [&](std::uint64_t first, std::uint64_t count) {
      assert(first != kNotInPart);
      sizes.insert(sizes.end(), &all_sizes[first], &all_sizes[first] + count);
    });
    if (sizes.empty()) continue;
    head.patterns = sizes.size();
    for (const Word size : sizes) head.block_words += size;

    SectionStream file(unfinished(columns_[i]), O_WRONLY | O_CREAT | O_APPEND, columns_[i].cell,
                       sections_[i]++);
    file.write(&head, sizeof head);
    file.write_sum();
    file.write(sizes.data(), sizes.size() * sizeof(Word));
    file.write_sum();
    std::size_t hint = 0;
    for_each_run(whole, head.part, own, layer.part, [&](std::uint64_t first, std::uint64_t count) {
      for_each_chunk(layer.chunks, hint, first, count,
                     [&](const Chunk& chunk, std::uint64_t from, std::uint64_t to) {
                       const Word* const size = &all_sizes[chunk.patterns.first];
                       while (from < to && size[from] == 0) ++from;
                       std::size_t words = 0;
                       for (std::uint64_t pattern = from; pattern < to; ++pattern) words += size[pattern];
                       if (words > 0)
                         file.write(words_of(chunk) + words_of(chunk)[from], words * sizeof(Word));
                     });
    });
    file.write_sum();
    bytes_ += (head.patterns + head.block_words) * sizeof(Word);
  }
}

std::uint64_t RowWriter::commit(bool lasting) {
  using namespace cells;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    SectionStream file(unfinished(columns_[i]), O_WRONLY | O_CREAT | O_APPEND, columns_[i].cell,
                       sections_[i]);
    const SectionHead last;
    file.write(&last, sizeof last);
    file.write_sum();
    // The disk then has all cells in hand at once, instead of one for each wait.
    if (lasting) ::sync_file_range(file.fd(), 0, 0, SYNC_FILE_RANGE_WRITE);
  }
  for (const Column& column : columns_) {
    const std::string name = in_quotes(column.cell.path.string());
    if (lasting) sync_to_disk(SectionStream(unfinished(column), O_WRONLY, column.cell, 0).fd(), name);
  }
  for (const Column& column : columns_) {
    if (::rename(unfinished(column).c_str(), column.cell.path.c_str()) != 0)
      throw RunError("cannot write {}: {}", in_quotes(column.cell.path.string()), system_error_text());
  }
  committed_ = true;
  return bytes_;
}

}  // namespace ktour
