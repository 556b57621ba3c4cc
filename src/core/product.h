// Blocked, threaded matrix products on the kernel. The output must not overlap an operand.

#ifndef PRISMPCA_CORE_PRODUCT_H_
#define PRISMPCA_CORE_PRODUCT_H_

#include "operand.h"
#include "team.h"

namespace prism {

// c = a b.
void multiply(Team& team, const Operand& a, const Operand& b, MatrixRef c);

// a b.
Matrix product(Team& team, const Operand& a, const Operand& b);

// c += a b.
void add_product(Team& team, const Operand& a, const Operand& b, MatrixRef c);

// c -= a b.
void subtract_product(Team& team, const Operand& a, const Operand& b, MatrixRef c);

// c -= a b in the lower triangle. Values above the diagonal become meaningless.
void subtract_lower_product(Team& team, const Operand& a, const Operand& b, MatrixRef c);

// c += a' a, likewise.
void add_cross_product(Team& team, const Operand& a, MatrixRef c);

// c = a' a, exactly symmetric.
void cross_product(Team& team, const Operand& a, MatrixRef c);

// Copies the lower triangle to the upper.
void mirror_lower(Team& team, MatrixRef c);

}  // namespace prism

#endif  // PRISMPCA_CORE_PRODUCT_H_
