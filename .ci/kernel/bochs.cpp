// Checks the AVX-512 kernel on a machine that Bochs emulates, with no operating system. boot.S
// jumps to the first byte of this program.

#include <cstddef>

#include "check.h"

namespace {

// Bochs copies one port to its output, and stops when "Shutdown" is sent to another.
template <std::uint16_t Port>
void send(const char* text) {
  for (; *text != '\0'; ++text) asm volatile("outb %0, %1" : : "a"(*text), "d"(Port));
}

}  // namespace

extern "C" {

// The compiler may call these two even where the source does not.
void* memcpy(void* to, const void* from, std::size_t size) {
  void* next = to;
  asm volatile("rep movsb" : "+D"(next), "+S"(from), "+c"(size) : : "memory");
  return to;
}

void* memset(void* to, int byte, std::size_t size) {
  void* next = to;
  asm volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
  return to;
}

__attribute__((section(".init"))) void start() {
  check_kernel(prism::avx512_kernel(), send<0xe9>);
  send<0x8900>("Shutdown");
}
}
