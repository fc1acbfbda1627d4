// simpler's conventions: the records that its runtime hands to kernel_entry, byte for byte, and how it starts
// a task.
#pragma once

#include <array>
#include <cstddef>

#include <variant>

#include "sim/launch/inputs.hpp"
#include "sim/launch/program.hpp"

namespace aicsim::sim::simpler {

inline constexpr size_t kSlots = 48;
// It reports a task as complete when the entry returns.
inline constexpr Runtime kRuntime{
    .drains = false, .keeps_cores_running = true, .has_free_block_counts = false};

// What differs by target.
struct Ways {
    bool programs_subblock_register;  // its own a5 kernels rely on the register, so there it must work
    bool offers_sdma_workspace;
};
inline constexpr std::array<Ways, isa::kArchs.size()> kWays{{{false, true}, {true, false}}};

bool is_entry(const Entry& entry);
// `sources` are the texts of the kernel's files. They give names and a first guess at types.
Signature signature_of(const Entry& entry, std::span<const std::string> sources);
extern const Convention kConvention;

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
    std::array<uint32_t, kTensorRank> shape;
    uint64_t elements;
    std::array<uint32_t, kTensorRank> strides;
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
    std::array<uint64_t, kSlots> arguments;
    LocalContext* local;
    GlobalContext* global;
};

// What one core is handed. The records lie outside GM, so that reading them is no instruction.
struct CoreRecords {
    Payload payload;
    LocalContext local;
    GlobalContext global;

    // Fills them in and calls the entry.
    void start(const Entry& entry, const isa::CoreInfo& core, const std::array<uint64_t, kSlots>& words,
               uint64_t sdma_workspace);
};

// A task as an orchestration submits it: up to three entries, and slots that hold words or descriptors.
class TaskProgram : public KernelProgram {
public:
    using Argument = std::variant<uint64_t, Descriptor>;

    // Throws std::runtime_error for too many arguments.
    TaskProgram(CoreEntries entries, models::GlobalMemory& gm, std::vector<Argument> arguments,
                uint64_t sdma_workspace = 0);

private:
    void call(const Entry& entry, const isa::CoreInfo& core) override;

    std::vector<Argument> arguments_;
    std::array<uint64_t, kSlots> words_{};
    uint64_t sdma_workspace_;
    std::map<isa::ActorId, CoreRecords> records_;
};

// Covers both sizes that revisions of the library use.
inline constexpr uint64_t kSdmaWorkspaceBytes = 40 * 1024;

}  // namespace aicsim::sim::simpler
