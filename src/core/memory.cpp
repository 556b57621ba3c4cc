#include "memory.h"

#include <cstdint>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace prism {

void prefer_huge_pages([[maybe_unused]] double* data, [[maybe_unused]] Index size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21;
  const std::size_t bytes = static_cast<std::size_t>(size) * sizeof(double);
  if (bytes < 2 * kHugePage) return;
  const std::size_t lead = kHugePage - reinterpret_cast<std::uintptr_t>(data) % kHugePage;
  madvise(reinterpret_cast<char*>(data) + lead, (bytes - lead) / kHugePage * kHugePage,
          MADV_HUGEPAGE);
#endif
}

double physical_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status;
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return static_cast<double>(status.ullTotalPhys);
#else
  return volume(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE));
#endif
}

}  // namespace prism
