#include "coordinator/runs/totals.hpp"

#include <cassert>

#include "common/system/errors.hpp"
#include "coordinator/runs/json.hpp"

namespace ktour {

void add_sums(Sums& total, const Sums& part) {
  if (total.size() != part.size())
    throw InputError("a stored result has {} sums, not {}", part.size(), total.size());
  for (std::size_t i = 0; i < part.size(); ++i) total[i] += part[i];
}

Json slices_json(const std::vector<SliceSum>& slices) {
  Json json = Json::array();
  for (const SliceSum& slice : slices) {
    json.push_back({{"subtotal", slice.subtotal},
                    {"moves", slice.moves},
                    {"times", slice.times},
                    {"directed", slice.directed.str()}});
  }
  return json;
}

std::vector<SliceSum> slices_from_json(const Json& json) {
  std::vector<SliceSum> slices;
  for (const Json& slice : json) {
    slices.push_back({slice.at("subtotal"), slice.at("moves"), slice.at("times"),
                      BigCount(slice.at("directed").get<std::string>())});
  }
  return slices;
}

Json sums_json(const Sums& sums) {
  Json json = Json::array();
  for (const BigCount& sum : sums) json.push_back(sum.str());
  return json;
}

Sums sums_from_json(const Json& json) {
  Sums sums;
  for (const Json& item : json)
    sums.emplace_back(item.is_string() ? item.get<std::string>() : json_text(item));
  return sums;
}

Totals totals_from_directed(const Question& question, const BigCount& directed) {
  return {directed, divide_exactly(directed, question.reversible() ? 2 : 1)};
}

void reduce_modulo(Totals& totals, std::uint64_t modulus) {
  if (modulus == 0) return;
  const auto reduce_each = [&](auto& parts, auto count) {
    if (!parts) return;
    for (auto& part : *parts) part.*count %= modulus;
  };
  totals.modulo = modulus;
  totals.directed %= modulus;
  totals.undirected %= modulus;
  if (totals.distinct) *totals.distinct %= modulus;
  for (BigCount& count : totals.by_start) count %= modulus;
  reduce_each(totals.by_next, &NextCount::directed);
  reduce_each(totals.by_ends, &EndsCount::directed);
  reduce_each(totals.symmetric, &SymmetricCount::undirected);
  reduce_each(totals.by_move, &MoveCount::directed);
}

BigCount divide_exactly(const BigCount& count, std::size_t divisor) {
  assert(divisor > 0);
  if (count % divisor != 0) {
    throw RunError(
        "a self-check failed: symmetry requires a sum to be a multiple of {}, and it is not; no total is "
        "given",
        divisor);
  }
  return count / divisor;
}

}  // namespace ktour
