// Within a switch's library, Verilator's cache-aligned state comes straight from the kernel, as zero pages.
#include <sys/mman.h>

#include <new>

void* operator new(std::size_t size, std::align_val_t /*alignment*/) {
  void* pages =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return pages;
}

void operator delete(void* pages, std::size_t size, std::align_val_t /*alignment*/) noexcept {
  munmap(pages, size);
}

// The size is unknown here, so the pages stay until the process ends.
void operator delete(void* /*pages*/, std::align_val_t /*alignment*/) noexcept {}
