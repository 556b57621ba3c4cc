#include "random_map.h"

#include <array>
#include <cmath>
#include <vector>

namespace prism {
namespace {

// Output number `position` of SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t random_bits(std::uint64_t seed, Index position) {
  std::uint64_t z = seed + (static_cast<std::uint64_t>(position) + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

// Normal values without a logarithm, whose last bit differs between libraries. (-8, 8) is cut into
// cells of width h = 1 / 64; Walker's alias method picks a cell by its normal weight, and the value
// is uniform within it. The distribution function is within 1e-5 of the normal one.
class NormalTable {
 public:
  // The value of one step of draw().
  static constexpr double kUnit = 0x1p-29;

  NormalTable() {
    std::array<std::int64_t, kCells> mass = masses();
    std::vector<int> light;
    std::vector<int> heavy;
    for (int cell = 0; cell < kCells; ++cell) {
      slots_[cell] = {0, cell};
      (mass[cell] < kSlotMass ? light : heavy).push_back(cell);
    }
    while (!light.empty()) {
      const int cell = light.back();
      const int donor = heavy.back();
      light.pop_back();
      slots_[cell] = {static_cast<std::uint32_t>(mass[cell]), donor};
      mass[donor] -= kSlotMass - mass[cell];
      if (mass[donor] >= kSlotMass) continue;
      heavy.pop_back();
      light.push_back(donor);
    }
  }

  // 10 bits pick a slot, 32 one of its two cells, and 22 a place in the cell.
  std::int64_t draw(std::uint64_t bits) const {
    const auto own = static_cast<std::int64_t>(bits >> 54);
    const Slot slot = slots_[own];
    const std::int64_t stays = static_cast<std::uint32_t>(bits) < slot.threshold ? 1 : 0;
    const std::int64_t cell = slot.alias + (-stays & (own - slot.alias));
    const auto place = static_cast<std::int64_t>((bits >> 32) & 0x3fffff);
    return (cell - kCells / 2) * 0x800000 + 2 * place + 1;
  }

 private:
  static constexpr int kCells = 1024;
  static constexpr std::int64_t kSlotMass = std::int64_t{1} << 32;

  struct Slot {
    std::uint32_t threshold;
    std::int32_t alias;
  };

  // Whole numbers that sum to kCells * kSlotMass. Cell i from the middle has a weight of
  // q^(i (i + 1) / 2), where q = exp(-h^2 / v), and v = 1 - h^2 / 12 leaves room for the variance
  // within a cell.
  static std::array<std::int64_t, kCells> masses() {
    constexpr double kQ = 0x1.ffe000d55271dp-1;
    constexpr int kHalf = kCells / 2;
    constexpr std::int64_t kHalfMass = kHalf * kSlotMass;
    std::array<std::int64_t, kHalf> weights{};
    std::int64_t sum = 0;
    double weight = 0x1p44;
    double ratio = 1;
    for (std::int64_t& rounded : weights) {
      rounded = static_cast<std::int64_t>(weight);
      sum += rounded;
      ratio *= kQ;
      weight *= ratio;
    }
    const double factor = static_cast<double>(kHalfMass) / static_cast<double>(sum);
    std::array<std::int64_t, kCells> mass{};
    std::int64_t left = kHalfMass;
    for (int i = kHalf - 1; i >= 0; --i) {
      const auto share = static_cast<std::int64_t>(static_cast<double>(weights[i]) * factor);
      mass[kHalf + i] = mass[kHalf - 1 - i] = i > 0 ? share : left;
      left -= share;
    }
    return mass;
  }

  std::array<Slot, kCells> slots_{};
};

}  // namespace

void RandomMap::gaussian_column(Index col, Range rows, double* out) const {
  static const NormalTable table;
  const std::uint64_t stream = random_bits(seed, col);
  const double unit = NormalTable::kUnit / std::sqrt(static_cast<double>(width));
  for (Index i = 0; i < rows.size; ++i) {
    out[i] = static_cast<double>(table.draw(random_bits(stream, rows.first + i))) * unit;
  }
}

void RandomMap::sparse_rows(Range rows, std::uint32_t* out) const {
  // Doubled, so that one draw gives both the column and the sign.
  std::vector<std::uint64_t> starts(nonzeros + 1);
  for (Index block = 0; block <= nonzeros; ++block) starts[block] = 2 * (block * width / nonzeros);
  for (Index row = rows.first; row < rows.end(); ++row) {
    const std::uint64_t stream = random_bits(seed, row);
    for (Index block = 0; block < nonzeros; ++block) {
      const std::uint64_t choices = starts[block + 1] - starts[block];
      const std::uint64_t choice = ((random_bits(stream, block) >> 32) * choices) >> 32;
      *out++ = static_cast<std::uint32_t>(starts[block] + choice);
    }
  }
}

double RandomMap::sparse_magnitude() const { return 1 / std::sqrt(static_cast<double>(nonzeros)); }

}  // namespace prism
