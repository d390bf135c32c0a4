#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {
thread_local std::size_t calls_of_new = 0;
}

std::size_t graze::test::allocation_count() { return calls_of_new; }

void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
  ++calls_of_new;
  return std::malloc(bytes == 0 ? 1 : bytes);
}

void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}

// Not inlined, or a compiler would see `free` paired with `new` and warn.
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
