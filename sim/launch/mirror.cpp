#include "sim/launch/mirror.hpp"

#include <cstring>

namespace aicsim::sim {

Mirror::Mirror(models::GlobalMemory& gm, std::string name, std::span<std::byte> array)
    : array_(array),
      buffer_(gm.invent(
          std::move(name), isa::Type::U8,
          [this](isa::Type, uint64_t offset, std::span<std::byte> page) { fill(offset, page); },
          array.size())) {}

void Mirror::fill(uint64_t offset, std::span<std::byte> page) {
    if (offset >= array_.size()) return;
    touched_.push_back(array_.subspan(offset, std::min(page.size(), array_.size() - offset)));
    std::ranges::copy(touched_.back(), page.begin());
}

const std::byte* Mirror::copy_of(std::span<std::byte> part) const {
    return reinterpret_cast<const std::byte*>(buffer_.address) + (part.data() - array_.data());
}

bool Mirror::has_changed() const {
    return std::ranges::any_of(touched_, [this](std::span<std::byte> part) {
        return std::memcmp(part.data(), copy_of(part), part.size()) != 0;
    });
}

void Mirror::write_back() const {
    if (!has_changed()) return;
    for (const std::span<std::byte> part : touched_) std::memcpy(part.data(), copy_of(part), part.size());
}

}  // namespace aicsim::sim
