// kernel_entry(args) on given and invented inputs.
#include <algorithm>
#include <ranges>

#include "sim/launch/bound_program.hpp"
#include "sim/launch/simpler.hpp"
#include "sim/source/site_table.hpp"

namespace aicsim::sim {
namespace {

using simpler::kSlots;
using simpler::offset_in;
using Field = InputKey::Field;

constexpr size_t kInventedRank = 2;

// The read of a workspace's address, which is normally inside the runtime's accessor.
struct WorkspaceRequest {
    isa::SiteId read = 0, caller = 0;

    void note(const PointerAccess& access) {
        if (read != 0) return;
        read = site_of_caller(access.frame);
        caller = site_of_caller(*static_cast<const void* const*>(access.frame));
    }

    [[nodiscard]] Location locate(SourceMap& sources, std::string label) const {
        constexpr std::string_view kAccessor = "get_dma_workspace";
        Location location = sources.locate(read, kAccessor);
        if (location.file.ends_with("intrinsic.h") && caller != 0)
            location = sources.locate(caller, kAccessor);
        location.label = std::move(label);
        return location;
    }
};

class SimplerProgram : public BoundProgram {
public:
    SimplerProgram(CoreEntries entries, Binding& bound)
        : BoundProgram(entries, bound),
          layout_(simpler::Layout::of_tensor(*entries.all().front())),
          sdma_workspace_(bound.gm().allocate("sdma_workspace", simpler::kSdmaWorkspaceBytes).address) {
        // Outside the kernel's turn, in case it throws.
        for (const Entry* entry : entries.all()) simpler::Layout::of_global_context(*entry);
        for (size_t slot = 0; slot < kSlots; ++slot) {
            if (bound.signature().slots[slot].kind != Slot::Kind::Unseen || bound.header(slot) != nullptr)
                word(slot);
        }
    }

    std::vector<Finding> findings(SourceMap& sources) const override {
        std::vector<Finding> found;
        if (urma_.read != 0) {
            found.push_back(
                {.rule = std::string(isa::rule::kDmaWorkspace),
                 .severity = Severity::Warning,
                 .message = "the kernel asks for the URMA workspace and gets null, as URMA is not modelled",
                 .locations = {urma_.locate(sources, "null here")},
                 .notes = {"if the kernel returns early on null, its results are not the device's"}});
        }
        if (sdma_.read != 0 && !has_sdma_workspace_) {
            found.push_back({.rule = std::string(isa::rule::kDmaWorkspace),
                             .severity = Severity::Note,
                             .message = "simpler's device runtime refuses the SDMA workspace on a5",
                             .locations = {sdma_.locate(sources, "a live, zeroed block here")}});
        }
        return found;
    }

private:
    void call(const Entry& entry, const isa::CoreInfo& core) override {
        has_sdma_workspace_ = simpler::kWays.at(isa::index_of(core.arch)).offers_sdma_workspace;
        records_[core.actor].start(entry, core, words_, sdma_workspace_);
        records_.erase(core.actor);
    }

    void before_host_access(const PointerAccess& access) override {
        if (access.kind == isa::Access::Kind::Write) return;
        if (const auto offset = offset_in(descriptors_, access.address)) {
            const size_t slot = *offset / sizeof(simpler::Record);
            const uint64_t inside = *offset % sizeof(simpler::Record);
            layout_.check_read(inside, access);
            binding().note_descriptor_read(slot);
            for (const char* member : {"shapes", "raw_shapes"}) {
                const auto axis = layout_.element_at(member, inside);
                if (axis && *axis < kTensorRank && binding().header(slot) == nullptr)
                    binding().consult({slot, Field::Shape, *axis});
            }
            return;
        }
        for (auto& [core, records] : records_) {
            if (!offset_in(records, access.address)) continue;
            records.check_read(access);
            if (const auto offset = offset_in(records.global, access.address)) {
                if (const auto kind = records.global_layout->element_at("dma_workspace", *offset))
                    (*kind == 0 ? sdma_ : urma_).note(access);
            }
            if (const auto offset = offset_in(records.arguments, access.address)) {
                const size_t slot = *offset / sizeof(uint64_t);
                if (records.arguments[slot] == 0) records.arguments[slot] = word(slot);
                if (binding().is_scalar(slot)) binding().consult({slot});
            }
        }
    }

    // A slot that the source does not name is filled only when the kernel reads it.
    uint64_t word(size_t slot) {
        if (words_[slot] != 0) return words_[slot];
        words_[slot] = binding().word(slot);
        const Slot::Kind kind = binding().signature().slots[slot].kind;
        if (!binding().is_scalar(slot) && !binding().is_context(slot) &&
            (kind == Slot::Kind::Tensor || kind == Slot::Kind::Unseen)) {
            descriptors_[slot] = layout_.place(describe(slot, words_[slot]));
            words_[slot] = reinterpret_cast<uintptr_t>(&descriptors_[slot]);
        }
        return words_[slot];
    }

    [[nodiscard]] std::vector<uint64_t> shape_of(size_t slot) const {
        const Inputs& inputs = binding().inputs();
        const NpyHeader* header = binding().header(slot);
        std::vector<uint64_t> shape = header != nullptr ? header->shape : std::vector<uint64_t>();
        if (shape.size() > kTensorRank) {
            throw std::runtime_error("`" + inputs.files.at(slot) +
                                     "` has more than the 5 dimensions of a tensor");
        }
        for (size_t axis = 0; axis < kTensorRank; ++axis) {
            const InputKey key{slot, Field::Shape, axis};
            if (header != nullptr && inputs.find(key) == nullptr) continue;
            shape.resize(std::max(shape.size(), axis + 1), 1);
            shape[axis] = inputs.integer(key);
        }
        return shape.empty() ? std::vector<uint64_t>{1} : shape;
    }

    // An invented tensor has a size on every axis that a kernel might read, whatever its rank says.
    [[nodiscard]] simpler::Descriptor describe(size_t slot, uint64_t address) const {
        const NpyHeader* header = binding().header(slot);
        const std::vector<uint64_t> shape = shape_of(slot);
        simpler::Descriptor descriptor{.address = address, .contiguous = 1, .elements = 1};
        std::copy(shape.begin(), shape.end(), descriptor.shape.begin());
        descriptor.rank = header != nullptr ? shape.size() : kInventedRank;
        for (size_t axis = descriptor.rank; axis < shape.size(); ++axis) {
            if (binding().inputs().find({slot, Field::Shape, axis}) != nullptr) descriptor.rank = axis + 1;
        }
        for (size_t axis = descriptor.rank; axis-- > 0;) {
            descriptor.strides[axis] = descriptor.elements;
            descriptor.elements *= shape[axis];
        }
        const isa::Type given = header != nullptr ? header->type.value_or(isa::Type::BF16) : isa::Type::F32;
        const isa::Type type = binding().signature().slots[slot].type.value_or(given);
        const auto* code = std::ranges::find(simpler::kDtypes, type);
        if (code == simpler::kDtypes.end()) code = std::ranges::find(simpler::kDtypes, isa::Type::U8);
        descriptor.dtype = code - simpler::kDtypes.begin();
        const models::Buffer* buffer = binding().gm().owner(address);
        descriptor.bytes =
            buffer != nullptr ? buffer->size.value_or(descriptor.elements * isa::size_of(type)) : 0;
        if (buffer != nullptr && !buffer->size && is_shape_given(slot, descriptor.rank))
            binding().gm().give_shape(address, descriptor.bytes);
        return descriptor;
    }

    [[nodiscard]] bool is_shape_given(size_t slot, size_t rank) const {
        const auto is_given = [&](size_t axis) { return binding().is_given({slot, Field::Shape, axis}); };
        return binding().signature().slots[slot].type &&
               std::ranges::all_of(std::views::iota(size_t{0}, rank), is_given);
    }

    const simpler::Layout& layout_;
    std::array<simpler::Record, kSlots> descriptors_{};
    std::array<uint64_t, kSlots> words_{};
    std::map<isa::ActorId, simpler::CoreRecords> records_;
    uint64_t sdma_workspace_;
    WorkspaceRequest sdma_, urma_;
    bool has_sdma_workspace_ = true;
};

std::unique_ptr<BoundProgram> bind_simpler(CoreEntries entries, Binding& binding) {
    return std::make_unique<SimplerProgram>(entries, binding);
}

}  // namespace

const Convention simpler::kConvention{kRuntime, true, bind_simpler};

}  // namespace aicsim::sim
