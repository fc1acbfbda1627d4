// Zeroed address space that takes memory only where it is touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>

namespace aicsim::models {

class Mapping {
public:
    // A sparse mapping is mostly never used, and its owner calls `need` before each use. So under `ulimit -v`
    // it can keep its addresses and be mapped piece by piece.
    enum class Use { Dense, Sparse };

    // Lies at `preferred` if that is free. Throws std::runtime_error when the host refuses.
    explicit Mapping(uint64_t bytes, uint64_t preferred = 0, Use use = Use::Dense);
    ~Mapping();
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    // Throws std::runtime_error when the host refuses.
    void need(uint64_t address, uint64_t bytes) {
        if (is_in_pieces_ && bytes > 0) map_pieces(address, bytes);
    }

    // Makes a dense mapping as good as new.
    void clear() const;

    // For a part that will be used densely, which then takes far fewer page faults.
    void prefer_huge_pages(uint64_t offset, uint64_t bytes) const;

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] uint64_t address() const { return reinterpret_cast<uintptr_t>(data_); }
    [[nodiscard]] uint64_t size() const { return size_; }

private:
    void map_pieces(uint64_t address, uint64_t bytes);

    std::byte* data_;
    uint64_t size_;
    bool is_in_pieces_ = false;
    std::set<uint64_t> pieces_;  // by their addresses
};

}  // namespace aicsim::models
