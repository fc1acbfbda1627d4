#include "models/mapping.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <cerrno>
#include <cstring>

#include "models/stop_cause.hpp"

namespace aicsim::models {
namespace {

constexpr uint64_t kPieceBytes = 256 << 10;

std::byte* try_to_map(uint64_t address, uint64_t bytes) {
    void* start = mmap(reinterpret_cast<void*>(address), bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return nullptr;
    // A huge page for each stray touch would take 512 times the memory.
    madvise(start, bytes, MADV_NOHUGEPAGE);
    madvise(start, bytes, MADV_DONTDUMP);
    return static_cast<std::byte*>(start);
}

[[noreturn]] void fail_to_map(uint64_t bytes, int error) {
    throw Stop(StopCause::MemoryLimit,
               fmt::format("memory limit: cannot reserve {} KiB of address space: {}; check `ulimit -v` and "
                           "vm.overcommit_memory",
                           bytes >> 10U, std::strerror(error)));
}

bool is_capped(int resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

}  // namespace

Mapping::Mapping(uint64_t bytes, uint64_t preferred, Use use) : size_(bytes) {
    static const bool is_scarce = is_capped(RLIMIT_AS) || is_capped(RLIMIT_DATA);
    data_ = use == Use::Sparse && is_scarce ? nullptr : try_to_map(preferred, bytes);
    if (data_ != nullptr) return;
    if (use == Use::Dense) fail_to_map(bytes, errno);
    data_ = reinterpret_cast<std::byte*>(preferred);
    is_in_pieces_ = true;
}

void Mapping::map_pieces(uint64_t address, uint64_t bytes) {
    for (uint64_t piece = address - address % kPieceBytes; piece < address + bytes; piece += kPieceBytes) {
        if (pieces_.contains(piece)) continue;
        std::byte* start = try_to_map(piece, kPieceBytes);
        if (start == nullptr) fail_to_map(bytes, errno);
        if (reinterpret_cast<uintptr_t>(start) != piece) {
            munmap(start, kPieceBytes);
            fail_to_map(bytes, EADDRINUSE);
        }
        pieces_.insert(piece);
    }
}

void Mapping::clear() const {
    madvise(data_, size_, MADV_DONTNEED);
}

void Mapping::prefer_huge_pages(uint64_t offset, uint64_t bytes) const {
    madvise(data_ + offset, bytes, MADV_HUGEPAGE);
}

Mapping::~Mapping() {
    if (!is_in_pieces_) munmap(data_, size_);
    for (const uint64_t piece : pieces_) munmap(reinterpret_cast<void*>(piece), kPieceBytes);
}

}  // namespace aicsim::models
