// A layer between two stages lies on disk as a table of files. It has a row for each tile that made a part of
// it, and a column for each part that a tile of the next stage reads. A cell holds the patterns that a row
// and a column share:
//
//                     column b4=1   column b4=0|2
//     tile f5=1       0/0           1/0                 each tile writes its row;
//     tile f5=0|2     0/1           1/1                 the next ones read their column, and remove it
//
// A cell's file is a row of sections, one for each time that its tile had to be split, and an empty last one:
//
//     SectionHead | checksum | a word for each pattern: the words of its block | checksum | the blocks |
//     checksum
//
// Patterns stand in the order of the layer's diagram, so neither side needs to name them. Each checksum also
// covers the cell's own name and its run's, so a file that is stale, foreign or in the wrong place fails like
// a damaged one.
#pragma once

#include <filesystem>

#include "agent/layers/packed/packed_store.hpp"
#include "common/system/errors.hpp"

namespace ktour {

struct CellFile {
  std::filesystem::path path;
  std::string seal;  // what its checksums begin with
};

// One of the cells that were to be read is missing or damaged.
class BadCell : public RunError {
 public:
  BadCell(std::size_t index, const CellFile& cell, std::string_view fault);
  std::size_t index;
};

// Writes one tile's row. No cell takes its name before all are whole. Everything throws RunError if the disk
// fails.
class RowWriter {
 public:
  struct Column {
    LayerPart part;
    CellFile cell;
  };

  RowWriter(const HalvesPlan& plan, std::vector<Column> columns);
  RowWriter(const RowWriter&) = delete;
  RowWriter& operator=(const RowWriter&) = delete;
  ~RowWriter();

  void add(const PackedLayer& layer);

  // Returns the bytes written. A `lasting` row is on the disk by then.
  std::uint64_t commit(bool lasting);

 private:
  std::filesystem::path unfinished(const Column& column) const;

  const HalvesPlan& plan_;
  std::vector<Column> columns_;
  std::vector<std::uint64_t> sections_;  // by column
  std::string suffix_;                   // keeps two copies of a task apart
  std::uint64_t bytes_ = 0;
  bool committed_ = false;
};

// Puts a part of a layer together from cells that hold all of it, and adds to `bytes_read`. Throws BadCell or
// OutOfRoom.
PackedLayer read_cells(std::span<const CellFile> cells, const LayerPart& part, PackedStore& store,
                       std::uint64_t& bytes_read);

// Part of a name that no other process on any machine takes.
std::string unique_tag();
inline std::string unfinished_suffix() { return "." + unique_tag() + ".partial"; }

}  // namespace ktour
