#include "sim/operators/tiling_call.hpp"

#include <unistd.h>
#include <algorithm>
#include <bitset>
#include <csetjmp>
#include <csignal>
#include <deque>

#include "isa/numbers/floats.hpp"
#include "isa/numbers/runs.hpp"
#include "models/costs.hpp"
#include "sim/launch/settings.hpp"
#include "sim/npy.hpp"

namespace aicsim::sim {
namespace {

using Kind = ascend_c::AttributeDefinition::Kind;

constexpr uint64_t kMostPieces = 20'000'000;
constexpr size_t kKnownElements = 1U << 16U;

// Of the host function that is running.
struct Watch {
    sigjmp_buf way_out;
    bool is_on = false;
    bool misses_axis = false;
    uint64_t pieces = 0, all_pieces = 0;
    std::bitset<size_t{1} << 20U> seen;
} watch;

std::optional<ascend_c::ChipFigures> shown_chip;

// False if it fails, throws, crashes or spins.
bool succeeds(const std::function<ge::graphStatus()>& function) {
    struct sigaction action {};
    action.sa_handler = [](int) {
        // Outside a call, or twice in one: the function has damaged this process.
        if (!std::exchange(watch.is_on, false)) _exit(1);
        siglongjmp(watch.way_out, 1);
    };
    for (const int signal : {SIGSEGV, SIGFPE, SIGBUS, SIGILL, SIGABRT, SIGTRAP})
        sigaction(signal, &action, nullptr);
    watch.pieces = 0;
    watch.is_on = true;
    volatile bool has_succeeded = false;
    if (sigsetjmp(watch.way_out, 1) == 0) {
        try {
            has_succeeded = function() == ge::GRAPH_SUCCESS;
        } catch (const std::exception& error) {
            aicsim_operator_registry()->complaint = error.what();
        }
    } else if (!std::exchange(aicsim_operator_registry()->has_complained, true)) {
        aicsim_operator_registry()->complaint = "it crashes, or does not end";
    }
    watch.is_on = false;
    return has_succeeded;
}

// Each is 1, as the integers that a kernel finds in an invented buffer are.
const void* invented_values(int code) {
    static std::map<int, std::vector<std::byte>> by_code;
    std::vector<std::byte>& values = by_code[code];
    if (!values.empty()) return values.data();
    const isa::Type type =
        element_type(code) != nullptr ? element_type(code)->type.value_or(isa::Type::U8) : isa::Type::U8;
    values.resize(kKnownElements * sizeof(uint64_t));
    isa::fill_run(type, values.data(), isa::is_float(type) ? isa::encode_float(type, 1) : 1,
                  values.size() / isa::size_of(type));
    return values.data();
}

// Pages that the host code does not touch are not read.
const void* values_in(const std::string& file) {
    static models::GlobalMemory memory;
    static std::map<std::string, const void*> by_file;
    const auto [known, is_new] = by_file.try_emplace(file);
    if (is_new)
        known->second =
            reinterpret_cast<const void*>(load_npy(memory, file, file, read_npy_header(file)).address);
    return known->second;
}

// Owns what the contexts point to.
class HostCall : public gert::OperatorCall {
public:
    HostCall(const std::string& name, const std::vector<CallTensor>& tensors, const Attributes& given) {
        type = name.c_str();
        tiling.Init(bytes_.size(), bytes_.data());
        for (const CallTensor& tensor : tensors) add(tensor);
        for (const ascend_c::AttributeDefinition& attribute : given)
            attributes.values.push_back(value_of(attribute));
    }

    // Some functions write it without saying how much.
    [[nodiscard]] std::vector<uint8_t> written() const {
        const auto end =
            std::find_if(bytes_.rbegin(), bytes_.rend(), [](uint8_t byte) { return byte != 0; }).base();
        return {bytes_.begin(), end};
    }

private:
    void add(const CallTensor& tensor) {
        std::vector<gert::AnchorInstanceInfo>& places = tensor.is_output ? output_places : input_places;
        places.push_back(
            {places.empty() ? 0 : places.back().start + places.back().count, tensor.is_present ? 1U : 0U});
        gert::Tensor& added = (tensor.is_output ? outputs : inputs).emplace_back();
        added.type = static_cast<ge::DataType>(tensor.type);
        added.format = static_cast<ge::Format>(tensor.format);
        added.is_present = tensor.is_present;
        added.values = tensor.file.empty() ? invented_values(tensor.type) : values_in(tensor.file);
        for (const int64_t extent : tensor.shape) added.shape.MutableOriginShape().AppendDim(extent);
        added.shape.MutableStorageShape() = added.shape.GetOriginShape();
    }

    const void* value_of(const ascend_c::AttributeDefinition& attribute) {
        if (attribute.kind == Kind::String) return attribute.text.c_str();
        const bool is_float = attribute.kind == Kind::Float || attribute.kind == Kind::ListFloat;
        const size_t width = is_float                           ? sizeof(float)
                             : attribute.kind == Kind::ListBool ? 1
                                                                : sizeof(int64_t);
        std::vector<uint64_t>& words = numbers_.emplace_back(attribute.numbers.size() + 1);
        for (size_t i = 0; i < attribute.numbers.size(); ++i) {
            const double number = attribute.numbers[i];
            const uint64_t bits = is_float           ? isa::encode_float(isa::Type::F32, number)
                                  : number >= 0x1p63 ? INT64_MAX
                                                     : static_cast<int64_t>(number);
            std::memcpy(reinterpret_cast<std::byte*>(words.data()) + i * width, &bits, width);
        }
        if (attribute.kind < Kind::ListInt) return words.data();
        return &lists_.emplace_back(gert::ContinuousVector{words.data(), attribute.numbers.size()});
    }

    std::vector<uint8_t> bytes_ = std::vector<uint8_t>(gert::TilingData::kCapacity);
    std::deque<std::vector<uint64_t>> numbers_;
    std::deque<gert::ContinuousVector> lists_;
};

// Where the operator leaves a shape open, the guess stands.
void infer_outputs(const std::string& type, const ascend_c::Definition& definition,
                   std::vector<CallTensor>& tensors, const Attributes& attributes) {
    HostCall call(type, tensors, attributes);
    for (gert::Tensor& output : call.outputs) output.shape = {};
    gert::InferShapeContext context(call);
    if (definition.infer_shapes == nullptr || !succeeds([&] { return definition.infer_shapes(&context); }))
        return;
    for (size_t i = 0; i < call.outputs.size(); ++i) {
        const gert::Shape& inferred = call.outputs[i].GetOriginShape();
        Dimensions shape(&inferred[0],
                         &inferred[0] + std::min(inferred.GetDimNum(), gert::Shape::kMaxDimNum));
        CallTensor& output = tensors[call.inputs.size() + i];
        if (!output.is_shape_given && !shape.empty() &&
            std::ranges::all_of(shape, [](int64_t extent) { return extent > 0; }))
            output.shape = std::move(shape);
    }
}

}  // namespace

Attempt try_tiling(const std::string& type, const ascend_c::Definition& definition,
                   std::vector<CallTensor> tensors, const Attributes& attributes) {
    ascend_c::Registry& registry = *aicsim_operator_registry();
    infer_outputs(type, definition, tensors, attributes);
    HostCall call(type, tensors, attributes);
    if (definition.make_compile_info != nullptr) {
        static void* const kCompileInfo = definition.make_compile_info();
        call.compile_info = kCompileInfo;
        gert::TilingParseContext context(call);
        if (definition.prepare != nullptr) succeeds([&] { return definition.prepare(&context); });
    }
    registry.has_complained = watch.misses_axis = false;
    registry.complaint.clear();
    watch.seen.reset();
    gert::TilingContext context(call);
    const bool has_succeeded = succeeds([&] { return definition.tile(&context); });
    Attempt attempt{.complaint = registry.complaint, .progress = watch.seen.count()};
    const bool is_invented = std::ranges::any_of(tensors, &CallTensor::is_input_of_invented_shape);
    const bool has_blocks = call.blocks >= 1 && call.blocks <= static_cast<uint32_t>(kMostBlocks);
    if (has_succeeded)
        attempt.complaint = has_blocks ? "it reads an axis that a shape lacks"
                                       : "it sets no block count that can be launched";
    if (!has_succeeded || !has_blocks || (is_invented && watch.misses_axis) || call.key == UINT64_MAX)
        return attempt;
    const auto struct_for = [&](const std::string& user) {
        return registry.struct_names.contains(user) ? registry.struct_names[user] : "";
    };
    const std::string keyed = struct_for(type + '_' + std::to_string(call.key));
    attempt.call = {std::move(tensors),
                    {},
                    true,
                    call.key,
                    call.blocks,
                    call.written(),
                    keyed.empty() ? struct_for(type) : keyed};
    return attempt;
}

uint64_t effort_of_host_code() {
    return watch.all_pieces;
}

void show_chip_to_host_code(const models::Chip& chip) {
    using isa::Space;
    const auto bytes = [&](Space space) { return chip.target.capacity[isa::index_of(space)]; };
    const auto clusters = static_cast<uint32_t>(chip.target.clusters);
    shown_chip = {clusters,
                  2 * clusters,
                  bytes(Space::Ub),
                  bytes(Space::L1),
                  bytes(Space::L0A),
                  bytes(Space::L0B),
                  bytes(Space::L0C),
                  bytes(Space::Bias),
                  bytes(Space::Scaling),
                  chip.costs->memory.l2_bytes};
}

}  // namespace aicsim::sim

extern "C" {

const aicsim::ascend_c::ChipFigures* aicsim_chip_figures() {
    using namespace aicsim;
    if (!sim::shown_chip) sim::show_chip_to_host_code(models::load_chip(isa::kDefaultArch));
    return &*sim::shown_chip;
}

aicsim::ascend_c::Registry* aicsim_operator_registry() {
    static aicsim::ascend_c::Registry registry;
    return &registry;
}

void aicsim_note_missing_axis() {
    aicsim::sim::watch.misses_axis = true;
}

uint64_t* aicsim_tiling_key() {
    static uint64_t key = 0;
    return &key;
}

// Host code is linked with --wrap, so that the explorer of kernels does not hear of it.
void __wrap___sanitizer_cov_trace_pc() {
    auto& watch = aicsim::sim::watch;
    if (!watch.is_on) return;
    ++watch.all_pieces;
    if (++watch.pieces > aicsim::sim::kMostPieces) siglongjmp(watch.way_out, 1);
    if (aicsim_operator_registry()->has_complained || watch.misses_axis) return;
    // From its own start, since the loader places the code anew each time.
    static const auto kOrigin = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
    watch.seen.set((reinterpret_cast<uintptr_t>(__builtin_return_address(0)) - kOrigin) / 4 %
                   watch.seen.size());
}

}  // extern "C"
