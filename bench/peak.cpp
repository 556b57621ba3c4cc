// Prints the machine's peak in double-precision GFLOP/s on argv[1] threads: chains of fused
// multiply-adds that never leave the registers, enough of them to hide the latency.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

#if defined(__AVX512F__)
constexpr int lanes = 8, chains = 24;
#elif defined(__AVX__)
constexpr int lanes = 4, chains = 12;
#elif defined(__aarch64__)
constexpr int lanes = 2, chains = 24;
#else
constexpr int lanes = 2, chains = 12;
#endif
constexpr long steps = 20000000;
using Vector = double __attribute__((vector_size(lanes * sizeof(double))));

void spin() {
  volatile double opaque = 0.5;  // Keeps the compiler from folding or dropping the loop.
  const Vector half = Vector{} + opaque;
  Vector sum[chains];
  for (int c = 0; c < chains; ++c) sum[c] = half + static_cast<double>(c);
  for (long step = 0; step < steps; ++step) {
#pragma GCC unroll 24
    for (int c = 0; c < chains; ++c) sum[c] = sum[c] * half + half;
  }
  for (int c = 0; c < chains; ++c)
    for (int lane = 0; lane < lanes; ++lane) opaque = sum[c][lane];
}

}  // namespace

int main(int argc, char** argv) {
  const int threads = argc > 1 ? std::atoi(argv[1]) : 1;
  double best = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> pool;
    for (int t = 0; t < threads; ++t) pool.emplace_back(spin);
    for (auto& thread : pool) thread.join();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    best = std::max(best, 2.0 * lanes * chains * steps * threads / elapsed.count());
  }
  std::printf("%.1f\n", best / 1e9);
}
