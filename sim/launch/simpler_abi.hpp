// The records that simpler's runtime hands to kernel_entry, byte for byte.
#pragma once

#include <array>
#include <cstddef>

#include "sim/launch/inputs.hpp"

namespace aicsim::sim::simpler {

struct alignas(64) Descriptor {
    uint64_t address;
    uint64_t bytes;
    uint64_t owner_task;
    uint64_t start_offset;
    int32_t version;
    uint32_t rank;
    uint8_t dtype;
    uint8_t manual_dependency;
    uint8_t contiguous;
    uint8_t address_space;
    std::array<uint32_t, kSimplerRank> shape;
    uint64_t elements;
    std::array<uint32_t, kSimplerRank> strides;
};
static_assert(sizeof(Descriptor) == 128 && offsetof(Descriptor, shape) == 44 &&
              offsetof(Descriptor, strides) == 72);

// In the order of their codes.
inline constexpr std::array kDtypes{isa::Type::F32, isa::Type::F16, isa::Type::I32,  isa::Type::I16,
                                    isa::Type::I8,  isa::Type::U8,  isa::Type::BF16, isa::Type::I64,
                                    isa::Type::U64, isa::Type::U16, isa::Type::U32,  isa::Type::Bool};

struct LocalContext {
    int32_t block;
    int32_t blocks;
    // With no list of completions and no task, a kernel waits for its own transfers.
    std::array<uint64_t, 4> completions{};
    uint64_t task = UINT64_MAX;
};

struct GlobalContext {
    int32_t subblock;
    uint64_t sdma_workspace;
    uint64_t urma_workspace;
};

struct Payload {
    std::array<uint64_t, kSimplerArguments> arguments;
    LocalContext* local;
    GlobalContext* global;
};

// Covers both sizes that revisions of the library use.
inline constexpr uint64_t kSdmaWorkspaceBytes = 40 * 1024;

}  // namespace aicsim::sim::simpler
