// Shows one core's UB at the fixed address to which `__ubuf__` pointers lead.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aicsim::models {

// A hook sees an access but cannot redirect it, so the same pages are mapped in both places. Only a core that
// follows such a pointer pays for that.
class UbWindow {
public:
    // `ub` has pages of its own in a Mapping, which are replaced. Throws std::runtime_error when the host
    // refuses.
    UbWindow(std::byte* ub, uint64_t bytes);
    ~UbWindow();
    UbWindow(const UbWindow&) = delete;
    UbWindow& operator=(const UbWindow&) = delete;

    void show() const;

private:
    void map_at(void* address) const;

    int file_;
    uint64_t bytes_;
};

}  // namespace aicsim::models
