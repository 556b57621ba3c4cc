#ifndef PRISMPCA_CORE_MEMORY_H_
#define PRISMPCA_CORE_MEMORY_H_

#include "index.h"

namespace prism {

// Asks Linux to back a large, untouched array with huge pages. Faulting in 4 kB pages can cost as
// much as the product that fills them.
void prefer_huge_pages(double* data, Index size);

// Thrown by work that has grown past the memory it was allowed.
struct OverMemoryLimit {
  double bytes;
};

// The machine's physical memory in bytes.
double physical_memory();

}  // namespace prism

#endif  // PRISMPCA_CORE_MEMORY_H_
