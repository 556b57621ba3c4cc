#ifndef PRISMPCA_CORE_INDEX_H_
#define PRISMPCA_CORE_INDEX_H_

#include <algorithm>
#include <cstddef>

namespace prism {

using Index = std::ptrdiff_t;

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }
constexpr Index round_up(Index a, Index b) { return ceil_div(a, b) * b; }

// Work estimates are doubles: products of three sizes can pass 2^63.
constexpr double volume(Index a, Index b, Index c = 1) {
  return static_cast<double>(a) * static_cast<double>(b) * static_cast<double>(c);
}

struct Range {
  Index first;
  Index size;

  constexpr Index end() const { return first + size; }
};

// Where part of a column is stored, as doubles or as 32-bit integers.
struct RawColumn {
  const void* data = nullptr;
  bool integers = false;
  bool usable = false;  // if not, the values must be read, and `data` is only worth prefetching
};

// The part of `among` whose `sorted` values lie in `wanted`.
template <typename Value>
Range positions_within(const Value* sorted, Range among, Range wanted) {
  const Value* end = sorted + among.end();
  const Value* first = std::lower_bound(sorted + among.first, end, wanted.first);
  return {first - sorted, std::lower_bound(first, end, wanted.end()) - first};
}

// Cuts [0, total) into near-equal pieces of about `target` at most, starting on multiples of
// `multiple`.
class Partition {
 public:
  constexpr Partition(Index total, Index target, Index multiple = 1)
      : total_(total), step_(even_step(std::max<Index>(total, 1), target, multiple)) {}

  constexpr Index count() const { return ceil_div(total_, step_); }
  constexpr Index step() const { return step_; }
  constexpr Range operator[](Index piece) const {
    return {piece * step_, std::min(step_, total_ - piece * step_)};
  }

 private:
  static constexpr Index even_step(Index total, Index target, Index multiple) {
    return round_up(ceil_div(total, ceil_div(total, std::max<Index>(target, 1))), multiple);
  }

  Index total_;
  Index step_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_INDEX_H_
