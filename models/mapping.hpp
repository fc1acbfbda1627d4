// Zeroed address space that takes memory only where it is touched.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aicsim::models {

class Mapping {
public:
    // Lies at `preferred` if that is free. Throws std::runtime_error when the host refuses.
    explicit Mapping(uint64_t bytes, uint64_t preferred = 0);
    ~Mapping();
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    // For a part that will be used densely, which then takes far fewer page faults.
    void prefer_huge_pages(uint64_t offset, uint64_t bytes) const;

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] uint64_t address() const { return reinterpret_cast<uintptr_t>(data_); }
    [[nodiscard]] uint64_t size() const { return size_; }

private:
    std::byte* data_;
    uint64_t size_;
};

}  // namespace aicsim::models
