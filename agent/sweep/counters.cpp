#include "agent/sweep/counters.hpp"

#include <cmath>
#include <utility>

namespace ktour {
namespace {

template <class Digit>
bool store_single_digits(std::span<std::uint64_t> sums, Digit* __restrict counters, unsigned bits) {
  std::uint64_t* __restrict const from = sums.data();
  std::uint64_t all = 0;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    all |= from[i];
    counters[i] = static_cast<Digit>(from[i]);
    from[i] = 0;
  }
  return all >> bits == 0;
}

}  // namespace

CounterWidth CounterWidth::holding(double bits, CounterBits limits) {
  return {bits <= limits.narrow ? 0 : static_cast<std::uint32_t>(std::ceil(bits / limits.digit))};
}

bool store_counters(std::span<std::uint64_t> sums, std::size_t sum_digits, char* counters, CounterWidth width,
                    CounterBits limits) {
  if (width.narrow())
    return store_single_digits(sums, reinterpret_cast<std::uint32_t*>(counters), limits.narrow);
  auto* digits = reinterpret_cast<std::uint64_t*>(counters);
  if (width.digits == 1) return store_single_digits(sums, digits, limits.digit);
  const std::uint64_t digit_mask = (std::uint64_t{1} << limits.digit) - 1;
  std::uint64_t lost = 0;
  for (std::size_t first = 0; first < sums.size(); first += sum_digits) {
    std::uint64_t carry = 0;
    for (std::size_t i = 0; i < width.digits; ++i) {
      if (i < sum_digits) carry += std::exchange(sums[first + i], 0);
      *digits++ = carry & digit_mask;
      carry >>= limits.digit;
    }
    lost |= carry;
  }
  return lost == 0;
}

}  // namespace ktour
