// simpler's conventions: the records that its runtime hands to kernel_entry, byte for byte, and how it starts
// a task.
#pragma once

#include <array>
#include <cstddef>

#include <variant>

#include "sim/launch/inputs.hpp"
#include "sim/launch/program.hpp"
#include "sim/source/dwarf_records.hpp"

namespace aicsim::sim::simpler {

inline constexpr size_t kSlots = 48;
// It reports a task as complete when the entry returns.
inline constexpr Runtime kRuntime{
    .drains = false, .keeps_cores_running = true, .has_free_block_counts = false, .meets_all_cores = true};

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
inline constexpr std::array kDtypes{
    isa::Type::F32, isa::Type::F16,  isa::Type::I32,    isa::Type::I16,    isa::Type::I8,
    isa::Type::U8,  isa::Type::BF16, isa::Type::I64,    isa::Type::U64,    isa::Type::U16,
    isa::Type::U32, isa::Type::Bool, isa::Type::F8E4M3, isa::Type::F8E8M0, isa::Type::PackedF4E2M1};

// Where a kernel lists what its task must wait for after it has returned.
struct alignas(64) Completions {
    struct Entry {
        uint64_t address, cookie;
        uint32_t expected, engine;
        int32_t type;
    };
    static constexpr int32_t kCounter = 0, kSdmaRecord = 1;

    uint32_t count = 0;
    int32_t error = 0;
    std::array<Entry, 64> entries;
};
static_assert(sizeof(Completions::Entry) == 32 && offsetof(Completions, entries) == 8);

struct LocalContext {
    int32_t block;
    int32_t blocks;
    // With no list of completions and no task, a kernel waits for its own transfers.
    uint32_t* count = nullptr;
    int32_t* error = nullptr;
    Completions::Entry* entries = nullptr;
    uint64_t capacity = 0;
    uint64_t task = UINT64_MAX;
};

// Room for a record of any revision, and for reads past its end, which are refused.
struct alignas(64) Record {
    std::array<std::byte, 512> bytes{};
};

// Where a revision keeps the fields of a record. It comes from the kernel's own types, if it was not compiled
// against our headers.
class Layout {
public:
    // Both throw std::runtime_error if the kernel has several that disagree.
    static const Layout& of_tensor(const Entry& entry);
    static const Layout& of_global_context(const Entry& entry);

    explicit Layout(RecordLayout fields) : fields_(std::move(fields)) {}

    [[nodiscard]] Record place(const Descriptor& tensor) const;
    [[nodiscard]] Record place_context(int subblock, uint64_t sdma_workspace) const;
    // Which element of that member the byte belongs to, if any.
    [[nodiscard]] std::optional<size_t> element_at(std::string_view member, uint64_t offset) const;
    // Stops the run at a read of what `place` cannot fill.
    void check_read(uint64_t offset, const PointerAccess& access) const;

private:
    void put(Record& record, std::string_view member, uint64_t value, size_t element = 0) const;

    RecordLayout fields_;
};

template <class Whole>
std::optional<uint64_t> offset_in(const Whole& whole, uint64_t address) {
    const uint64_t offset = address - reinterpret_cast<uintptr_t>(&whole);
    return offset < sizeof whole ? std::optional(offset) : std::nullopt;
}

// What one core is handed. The records lie outside GM, so that reading them is no instruction.
struct CoreRecords {
    std::array<uint64_t, kSlots> arguments;
    const LocalContext* local_address;
    const Record* global_address;
    std::array<uint64_t, 4 * kSlots> past_arguments;
    LocalContext local;
    std::array<uint64_t, kSlots> past_local;
    Record global;
    const Layout* global_layout;

    // Fills them in and calls the entry.
    void start(const Entry& entry, const isa::CoreInfo& core, const std::array<uint64_t, kSlots>& words,
               uint64_t sdma_workspace, Completions* completions = nullptr);
    // Stops the run at a read past one of them.
    void check_read(const PointerAccess& access) const;
};

// A task as an orchestration submits it: up to three entries, and slots that hold words or descriptors.
class TaskProgram : public KernelProgram {
public:
    using Argument = std::variant<uint64_t, Descriptor>;

    // Throws std::runtime_error for too many arguments.
    TaskProgram(CoreEntries entries, models::GlobalMemory& gm, const std::vector<Argument>& arguments,
                uint64_t sdma_workspace = 0);

    // The counters that must reach their values before the task is complete.
    [[nodiscard]] std::vector<Completions::Entry>& awaited_counters() { return awaited_counters_; }

private:
    void call(const Entry& entry, const isa::CoreInfo& core) override;
    void before_host_access(const PointerAccess& access) override;

    const Layout& layout_;
    std::vector<Record> tensors_;
    std::array<uint64_t, kSlots> words_{};
    uint64_t sdma_workspace_;
    std::map<isa::ActorId, CoreRecords> records_;
    std::vector<Completions::Entry> awaited_counters_;
};

// Covers both sizes that revisions of the library use.
inline constexpr uint64_t kSdmaWorkspaceBytes = 40 * 1024;

}  // namespace aicsim::sim::simpler
