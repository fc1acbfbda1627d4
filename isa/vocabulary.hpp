// The names of the machine's parts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>

#include "aicsim/abi.hpp"
#include "isa/architecture.hpp"

namespace aicsim::isa {

using abi::SiteId;
using abi::Space;
using abi::Type;

enum class CoreKind : uint8_t { Vector, Cube };
enum class LaunchKind : uint8_t { Vector, Cube, Mixed };

// Dma is the asynchronous copy engine. It is outside the core, so PIPE_ALL does not drain it.
enum class Pipe : uint8_t { S, V, M, Mte1, Mte2, Mte3, Fix, Dma };

inline constexpr size_t kPipeCount = 8;
inline constexpr size_t kSpaceCount = 11;
inline constexpr int kEventIds = 8;
inline constexpr int kCrossCoreIds = 16;
inline constexpr uint64_t kBlockBytes = 32;
inline constexpr uint64_t kRepeatBytes = 256;
inline constexpr uint64_t kCacheLineBytes = 64;

std::string_view name(Arch arch);
std::string_view name(CoreKind kind);
std::string_view name(LaunchKind kind);
std::string_view name(Pipe pipe);
std::string_view name(Space space);
std::string_view name(Type type);

// The on-chip memories that such a core has of its own, on any target.
std::span<const Space> spaces_of(CoreKind kind);

// A mixed block has one cube core and two vector cores.
constexpr int cores_per_block(LaunchKind kind) {
    return kind == LaunchKind::Mixed ? 3 : 1;
}

constexpr size_t size_of(Type type) {
    switch (type) {
        case Type::I64:
        case Type::U64:
        case Type::F64:
            return 8;
        case Type::F32:
        case Type::I32:
        case Type::U32:
            return 4;
        case Type::F16:
        case Type::BF16:
        case Type::I16:
        case Type::U16:
            return 2;
        default:
            return 1;
    }
}
bool is_integer(Type type);
bool is_signed_integer(Type type);

template <class Enum>
constexpr size_t index_of(Enum value) {
    return static_cast<size_t>(value);
}

template <class Integer>
constexpr Integer divide_up(Integer value, std::type_identity_t<Integer> unit) {
    return (value + unit - 1) / unit;
}

template <class Integer>
constexpr Integer round_up(Integer value, std::type_identity_t<Integer> unit) {
    return divide_up(value, unit) * unit;
}

// The device would never get past this call. A finding has said why, and the run ends.
class Hang : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Something that aicsim does not model. It stops the run at the current site, as "incomplete".
class Unsupported : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Names one core for the length of one block, and never anything else. Its number means nothing.
enum class ActorId : int32_t { None = -1 };

// Where a core stands in its launch.
struct CoreInfo {
    Arch arch = kDefaultArch;
    LaunchKind launch = LaunchKind::Vector;
    CoreKind kind = CoreKind::Vector;
    int block = 0;
    int blocks = 1;
    int subblock = 0;  // which vector core of a mixed block
    int physical = 0;  // which core of its kind on the chip; blocks past their number take turns
    ActorId actor{};
    bool has_one_vector_core = false;  // in a mixed block, whose second is then idle

    // Of its kind, at work in its block.
    [[nodiscard]] int peers() const {
        return launch == LaunchKind::Mixed && kind == CoreKind::Vector && !has_one_vector_core ? 2 : 1;
    }
    [[nodiscard]] bool is_left_idle() const { return subblock >= peers(); }
    [[nodiscard]] const Architecture& target() const { return architecture_of(arch); }
};

}  // namespace aicsim::isa
