#include "models/mapping.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

namespace aicsim::models {

Mapping::Mapping(uint64_t bytes, uint64_t preferred) : size_(bytes) {
    void* start = mmap(reinterpret_cast<void*>(preferred), bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        throw std::runtime_error(fmt::format(
            "cannot reserve {} MiB of address space: {}; check `ulimit -v` and vm.overcommit_memory",
            bytes >> 20U, std::strerror(errno)));
    }
    data_ = static_cast<std::byte*>(start);
    // A huge page for each stray touch would take 512 times the memory.
    madvise(start, bytes, MADV_NOHUGEPAGE);
    madvise(start, bytes, MADV_DONTDUMP);
}

void Mapping::prefer_huge_pages(uint64_t offset, uint64_t bytes) const {
    madvise(data_ + offset, bytes, MADV_HUGEPAGE);
}

Mapping::~Mapping() {
    munmap(data_, size_);
}

}  // namespace aicsim::models
