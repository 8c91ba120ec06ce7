#include "agent/walk/simd_bytes.hpp"

#define HWY_WANT_AVX3_DL  // for spell_lines()
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "agent/walk/simd_bytes.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ktour::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kWriteAhead = 2048;  // bytes; the lines go to memory that is in no near cache

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
// Here one shuffle can take a byte from anywhere in a vector. So the two halves go side by side in one, a
// shuffle puts each square where its two letters belong, and another looks the letters up.
void spell_lines(const TwoLetterNames& names, const TourBatch& batch, std::span<const TourRef> tours,
                 char* lines) {
  const hn::Full512<std::uint8_t> tag;
  const hn::Full256<std::uint8_t> half;
  constexpr std::size_t kBytes = 64;
  const auto first_letters = hn::LoadU(tag, names[0].data());
  const auto second_letters = hn::LoadU(tag, names[1].data());
  const auto trunk = hn::LoadU(tag, batch.trunk.steps.data());
  const TourBatch::Beginning* const beginnings = batch.beginnings.data();
  const TourBatch::Cell* const cells = batch.cells.data();
  const std::size_t stride = batch.cells_of_an_ending;
  const std::size_t length = 3 * batch.length;

  // By the bytes of a line: the step that each spells, and 64 more for a second letter.
  alignas(kBytes) static constexpr auto kSteps = [] {
    std::array<std::uint8_t, kLineOverrun> steps{};
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = static_cast<std::uint8_t>(i / 3 + i % 3 * 64);
    return steps;
  }();
  struct Stretch {
    __m512i source, letter, fixed;
    __mmask64 varies;
  };
  std::array<Stretch, kLineOverrun / kBytes> stretches;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const auto code = hn::Load(tag, kSteps.data() + i * kBytes);
    const auto step = code & hn::Set(tag, 63);
    const auto letter = code & hn::Set(tag, 64);
    const auto bytes = [&](std::size_t number)
                           HWY_ATTR { return hn::Set(tag, static_cast<std::uint8_t>(number)); };
    const auto is_blank = hn::TestBit(code, hn::Set(tag, 128));
    const auto source = step + hn::IfThenElse(step < bytes(batch.cut), bytes(-batch.trunk.length),
                                              bytes(TourBatch::kHalfSquares - batch.cut));
    const decltype(step) of_trunk{_mm512_permutex2var_epi8(
        first_letters.raw, _mm512_permutexvar_epi8(step.raw, trunk.raw) | letter.raw, second_letters.raw)};
    const auto blank = hn::IfThenElse(step == bytes(batch.length - 1), bytes('\n'), bytes(' '));
    stretches[i] = {source.raw, letter.raw, hn::IfThenElse(is_blank, blank, of_trunk).raw,
                    hn::Not(hn::Or(is_blank, step < bytes(batch.trunk.length))).raw};
  }
  for (const TourRef tour : tours) {
    const auto halves = hn::Combine(tag, hn::LoadU(half, cells[tour.ending * stride].squares.data()),
                                    hn::LoadU(half, beginnings[tour.beginning].squares.data()));
#pragma GCC unroll 3
    for (std::size_t i = 0; i < stretches.size(); ++i) {
      if (i * kBytes >= length) break;
      const Stretch& stretch = stretches[i];
      __builtin_prefetch(lines + i * kBytes + kWriteAhead, 1);
      const __m512i squares = _mm512_permutexvar_epi8(stretch.source, halves.raw) | stretch.letter;
      const __m512i letters = _mm512_permutex2var_epi8(first_letters.raw, squares, second_letters.raw);
      _mm512_storeu_si512(lines + i * kBytes, _mm512_mask_blend_epi8(stretch.varies, stretch.fixed, letters));
    }
    lines += length;
  }
}
#else
using HalfTag = hn::CappedTag<std::uint8_t, TourBatch::kHalfSquares>;

// As StoreInterleaved3 with blanks for the third, in half of the instructions. Sixteen squares make three
// blocks of text, and each block is one shuffle of the letters of eight squares: from the 0th, 4th or 8th on.
HWY_INLINE void store_names(hn::Vec<HalfTag> firsts, hn::Vec<HalfTag> seconds, std::uint8_t* text) {
  const HalfTag tag;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  alignas(32) static constexpr auto kSourcesAndBlanks = [] {
    std::array<std::array<std::array<std::uint8_t, 32>, 2>, 3> tables{};
    for (std::size_t block = 0; block < tables.size(); ++block) {
      for (std::size_t i = 0; i < 32; ++i) {
        const std::size_t byte = 16 * block + i % 16;
        const bool is_blank = byte % 3 == 2;
        tables[block][0][i] =
            static_cast<std::uint8_t>(is_blank ? 0x80 : 2 * (byte / 3 - 4 * block) + byte % 3);
        tables[block][1][i] = is_blank ? ' ' : 0;
      }
    }
    return tables;
  }();
  const auto block_of = [&](std::size_t block, hn::Vec<HalfTag> letters) HWY_ATTR {
    return hn::TableLookupBytesOr0(letters, hn::Load(tag, kSourcesAndBlanks[block][0].data())) |
           hn::Load(tag, kSourcesAndBlanks[block][1].data());
  };
  const auto low = hn::InterleaveLower(tag, firsts, seconds);
  const auto high = hn::InterleaveUpper(tag, firsts, seconds);
  const auto front = block_of(0, low);
  const auto middle = block_of(1, hn::CombineShiftRightBytes<8>(tag, high, low));
  const auto back = block_of(2, high);
  hn::StoreU(hn::ConcatLowerLower(tag, middle, front), tag, text);
  hn::StoreU(hn::ConcatUpperLower(tag, front, back), tag, text + 32);
  hn::StoreU(hn::ConcatUpperUpper(tag, back, middle), tag, text + 64);
#else
  hn::StoreInterleaved3(firsts, seconds, hn::Set(tag, ' '), tag, text);
#endif
}

// A shuffle looks a byte up among 16, and gives 0 for a negative one. So a letter is the xor of a shuffle for
// each group of 16 squares, if each group of the table is first xored with the one before it.
template <std::size_t kGroups>
void spell_squares(const TwoLetterNames& names, std::span<const std::uint8_t> squares, std::uint8_t* text) {
  const HalfTag tag;
  HWY_ALIGN TwoLetterNames changes = names;
  for (std::size_t letter = 0; letter < names.size(); ++letter) {
    for (std::size_t v = 16; v < kMostWalkSquares; ++v) changes[letter][v] ^= names[letter][v - 16];
  }
  for (std::size_t i = 0; i < squares.size(); i += hn::Lanes(tag)) {
    const auto these = hn::Load(tag, &squares[i]);
    for (std::size_t ahead = 0; ahead < 3 * hn::Lanes(tag); ahead += 64)
      __builtin_prefetch(text + 3 * i + kWriteAhead + ahead, 1);
    const auto letters = [&](std::size_t letter) HWY_ATTR {
#if HWY_TARGET == HWY_SCALAR
      return hn::Set(tag, names[letter][hn::GetLane(these)]);
#else
      constexpr std::uint8_t kBitsOfAPlace = HWY_TARGET <= HWY_SSSE3 ? 0xff : 0x8f;  // x86 ignores the others
      auto found = hn::Zero(tag);
      auto place = these;
      for (std::size_t group = 0; group < kGroups; ++group, place = place - hn::Set(tag, 16)) {
        const auto sixteen = hn::LoadDup128(tag, &changes[letter][16 * group]);
        found = found ^ hn::TableLookupBytesOr0(sixteen, place & hn::Set(tag, kBitsOfAPlace));
      }
      return found;
#endif
    };
    store_names(letters(0), letters(1), text + 3 * i);
  }
}

// The tours are first laid end to end, so that one loop of full vectors spells them all.
void spell_lines(const TwoLetterNames& names, const TourBatch& batch, std::span<const TourRef> tours,
                 char* lines) {
  assert(tours.size() <= BatchCursor::kMostTours);
  HWY_ALIGN std::uint8_t squares[(BatchCursor::kMostTours + 1) * kMostWalkSquares];
  const Path trunk = batch.trunk;  // copies stay in registers, whatever is stored
  const TourBatch::Beginning* const beginnings = batch.beginnings.data();
  const TourBatch::Cell* const cells = batch.cells.data();
  const std::size_t stride = batch.cells_of_an_ending;
  const std::size_t cut = batch.cut;
  const std::size_t length = batch.length;
  const HalfTag tag;
  const auto copy_half = [&](const std::uint8_t* from, std::uint8_t* to) HWY_ATTR {
    for (std::size_t i = 0; i < TourBatch::kHalfSquares; i += hn::Lanes(tag))
      hn::StoreU(hn::LoadU(tag, from + i), tag, to + i);
  };
  std::size_t size = 0;
  for (const TourRef tour : tours) {
    copy_half(trunk.steps.data(), squares + size);
    if (trunk.length > TourBatch::kHalfSquares)
      copy_half(&trunk.steps[TourBatch::kHalfSquares], squares + size + TourBatch::kHalfSquares);
    copy_half(beginnings[tour.beginning].squares.data(), squares + size + trunk.length);
    const TourBatch::Cell* const ending = cells + tour.ending * stride;
    std::memcpy(squares + size + cut, ending, sizeof *ending);
    if (stride > 1) std::memcpy(squares + size + cut + sizeof *ending, ending + 1, sizeof *ending);
    size += length;
  }

  auto* const text = reinterpret_cast<std::uint8_t*>(lines);
  (length <= 48 ? spell_squares<3> : spell_squares<4>)(names, {squares, size}, text);
  for (std::size_t end = length; end <= size; end += length) text[3 * end - 1] = '\n';
}
#endif

void add_rows(const ByteChunk* table, std::size_t width, std::span<const std::uint16_t> rows,
              const ByteChunk* start, ByteChunk* sum) {
  // Three vectors at a time share the cost of finding a row.
  constexpr std::size_t kThird = sizeof(ByteChunk) / 3;
  const hn::CappedTag<std::uint8_t, kThird> tag;
  for (std::size_t chunk = 0; chunk < width; ++chunk) {
    for (std::size_t i = 0; i < kThird; i += hn::Lanes(tag)) {
      const std::uint8_t* from = &start[chunk].bytes[i];
      auto low = hn::Load(tag, from);
      auto middle = hn::Load(tag, from + kThird);
      auto high = hn::Load(tag, from + 2 * kThird);
      for (const std::size_t row : rows) {
        from = &table[row * width + chunk].bytes[i];
        low = low + hn::Load(tag, from);
        middle = middle + hn::Load(tag, from + kThird);
        high = high + hn::Load(tag, from + 2 * kThird);
      }
      hn::Store(low, tag, &sum[chunk].bytes[i]);
      hn::Store(middle, tag, &sum[chunk].bytes[i + kThird]);
      hn::Store(high, tag, &sum[chunk].bytes[i + 2 * kThird]);
    }
  }
}

}  // namespace ktour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ktour {

HWY_EXPORT(spell_lines);
HWY_EXPORT(add_rows);

void spell_two_letter_names(const TwoLetterNames& names, const TourBatch& batch,
                            std::span<const TourRef> tours, char* lines) {
  HWY_DYNAMIC_DISPATCH(spell_lines)(names, batch, tours, lines);
}

void add_byte_rows(const ByteChunk* table, std::size_t width, std::span<const std::uint16_t> rows,
                   const ByteChunk* start, ByteChunk* sum) {
  HWY_DYNAMIC_DISPATCH(add_rows)(table, width, rows, start, sum);
}

}  // namespace ktour
#endif
