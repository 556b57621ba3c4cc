#ifndef PRISMPCA_CORE_NARROW_PRODUCT_H_
#define PRISMPCA_CORE_NARROW_PRODUCT_H_

#include "operand.h"
#include "team.h"

namespace prism {

// Up to this many vectors, packing the large operand costs more than it saves.
constexpr Index kNarrowWidth = 20;

// c += a b, for a large `a` and few columns in b.
void add_narrow_product(Team& team, const Operand& a, const ConstMatrixRef& b, MatrixRef c);

// a b, likewise.
Matrix narrow_product(Team& team, const Operand& a, const ConstMatrixRef& b);

// c += a b, as a narrow product or a packed one, whichever is faster.
void add_fastest_product(Team& team, const Operand& a, const ConstMatrixRef& b, MatrixRef c);

// Changes some rows of a' b, starting from row `first`.
using Adjustment = std::function<void(Index first, MatrixRef rows)>;

// c += a adjust(a' b) on one thread, reading each column of the untransposed `a` from memory once.
void add_narrow_round_trip(Team& alone, const Operand& a, const ConstMatrixRef& b,
                           const Adjustment& adjust, MatrixRef c);

// c += (l + l') b on one thread, where the square l is zero but for its first columns, `a`. Each
// value of `a` is read from memory once.
void add_narrow_mirrored(Team& alone, const Operand& a, const ConstMatrixRef& b, MatrixRef c);

}  // namespace prism

#endif  // PRISMPCA_CORE_NARROW_PRODUCT_H_
