#include "dense_storage.h"

#include <cstring>
#include <limits>
#include <type_traits>

namespace prism {
namespace {

Index value_bytes(ValueType type) { return type == ValueType::kInt32 ? 4 : 8; }

template <typename Value>
void convert(const char* column, Selection selection, Range rows, double* out) {
  for (Index i = 0; i < rows.size; ++i) {
    Value value;
    std::memcpy(&value, column + selection[rows.first + i] * sizeof(value), sizeof(value));
    const bool missing = std::is_integral_v<Value> && value == std::numeric_limits<Value>::min();
    out[i] = missing ? std::numeric_limits<double>::quiet_NaN() : static_cast<double>(value);
  }
}

}  // namespace

DenseStorage::DenseStorage(const std::vector<ColumnGroup>& groups, Index height, Selection rows,
                           Selection cols, bool complete, bool variables_in_rows)
    : Storage(rows.size, cols.size, variables_in_rows),
      height_(height),
      row_selection_(rows),
      col_selection_(cols),
      complete_(complete) {
  for (const ColumnGroup& group : groups) {
    for (Index j = 0; j < (groups.size() == 1 ? 1 : group.cols); ++j) {
      const char* data = static_cast<const char*>(group.data);
      columns_.push_back({data + j * height * value_bytes(group.type), group.type});
    }
  }
}

DenseStorage::Column DenseStorage::stored_column(Index col) const {
  if (columns_.size() > 1) return columns_[col_selection_[col]];
  const auto [data, type] = columns_[0];
  return {data + col_selection_[col] * height_ * value_bytes(type), type};
}

const double* DenseStorage::stored_segment(Index col, Range rows, double* buffer) const {
  const auto [data, type] = stored_column(col);
  const bool contiguous = row_selection_.positions == nullptr;
  if (type == ValueType::kDouble) {
    if (contiguous) return reinterpret_cast<const double*>(data) + rows.first;
    convert<double>(data, row_selection_, rows, buffer);
  } else if (type == ValueType::kInt64) {
    convert<std::int64_t>(data, row_selection_, rows, buffer);
  } else if (contiguous) {
    kernel().widen(reinterpret_cast<const std::int32_t*>(data) + rows.first, rows.size, buffer);
  } else {
    convert<std::int32_t>(data, row_selection_, rows, buffer);
  }
  return buffer;
}

RawColumn DenseStorage::column(Index col, Index first_row) const {
  const auto [data, type] = stored_column(col);
  // A missing double spreads through a product as NaN, but a missing integer would pass as a
  // number.
  const bool readable = type == ValueType::kDouble || (type == ValueType::kInt32 && complete_);
  return {data + row_selection_[first_row] * value_bytes(type), type == ValueType::kInt32,
          readable && row_selection_.positions == nullptr && !filling().active()};
}

void DenseStorage::prefetch(Index col, Range rows) const {
  constexpr Index kCacheLine = 64;
  // Longer segments are left to the processor, which has noticed the pattern by then.
  constexpr Index kMaxBytes = 2048;
  const auto [data, type] = stored_column(col);
  const char* first = data + row_selection_[rows.first] * value_bytes(type);
  const Index bytes = std::min(rows.size * value_bytes(type), kMaxBytes);
  for (Index at = 0; at < bytes; at += kCacheLine) __builtin_prefetch(first + at);
}

}  // namespace prism
