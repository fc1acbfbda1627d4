#include "sim/program/program_inputs.hpp"

#include <fmt/format.h>

#include "isa/numbers/floats.hpp"
#include "sim/launch/comm_context.hpp"
#include "sim/launch/invention.hpp"
#include "sim/launch/simpler.hpp"
#include "sim/program/tensor_geometry.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kMostChipTensors = 256, kMostChipScalars = 128;

abi::TaskTensor external_tensor(uint64_t address, isa::Type type, std::span<const uint64_t> shape,
                                std::span<const uint64_t> strides = {}) {
    const auto* code = std::ranges::find(simpler::kDtypes, type);
    if (code == simpler::kDtypes.end())
        throw std::runtime_error(fmt::format("simpler has no tensors of {}", isa::name(type)));
    abi::TaskTensor tensor{.address = address,
                           .rank = static_cast<uint32_t>(shape.size()),
                           .type = static_cast<uint8_t>(code - simpler::kDtypes.begin()),
                           .element_bytes = static_cast<uint8_t>(isa::size_of(type))};
    uint64_t packed = 1;
    for (size_t axis = shape.size(); axis-- > 0; packed *= shape[axis]) {
        if (shape[axis] > UINT32_MAX || packed > UINT32_MAX)
            throw std::runtime_error(
                "simpler keeps the sizes and strides of a tensor in 32 bits, which one exceeds");
        tensor.shape[axis] = shape[axis];
        tensor.strides[axis] = strides.empty() ? packed : strides[axis];
    }
    tensor.bytes = extent_of(tensor) * tensor.element_bytes;
    return tensor;
}

}  // namespace

ProgramInputs::ProgramInputs(const ProgramDescription& description, const Settings& settings,
                             const Arguments& changes, models::GlobalMemory& gm)
    : description_(description), gm_(gm) {
    gm.make_room_for_many();
    if (description.calls.empty()) {
        bind_parameters(settings, changes);
    } else if (!settings.args.empty() || settings.ranks) {
        throw std::runtime_error(
            "a recorded program has its own arguments and ranks, so it takes neither --arg nor --ranks");
    } else {
        bind_recording();
    }
    for (const BoundCall& call : calls_) {
        if (call.tensors.size() > kMostChipTensors || call.scalars.size() > kMostChipScalars)
            throw std::runtime_error("an orchestration takes at most 256 tensors and 128 scalars");
    }
}

int ProgramInputs::ranks() const {
    return std::ranges::max_element(calls_, {}, &BoundCall::rank)->rank + 1;
}

std::vector<uint64_t> ProgramInputs::shape_of(size_t slot) const {
    std::vector<uint64_t> shape = description_.parameters[slot].shape;
    if (const auto file = inputs_.files.find(slot); file != inputs_.files.end()) {
        shape = read_npy_header(path_for_rank(file->second, 0)).shape;
        if (shape.empty()) shape = {1};
    }
    for (size_t axis = 0; axis < kTensorRank; ++axis) {
        const Number* given = inputs_.find({slot, InputKey::Field::Shape, axis});
        if (given == nullptr) continue;
        shape.resize(std::max(shape.size(), axis + 1), 1);
        shape[axis] = given->integer.value_or(0);
    }
    const std::string& name = signature_.slots[slot].name;
    if (shape.size() > kTensorRank)
        throw std::runtime_error(fmt::format("`{}` has more than the 5 dimensions of a tensor", name));
    if (!shape.empty()) return shape;
    throw std::runtime_error(
        fmt::format("the shape of `{0}` is unknown, as no debug/run.py states it: give --arg {0}=FILE.npy, "
                    "or --arg '{0}.shape[0]=N'",
                    name));
}

void ProgramInputs::invent_what_is_missing(bool has_peers) {
    for (size_t slot = 0; slot < signature_.slots.size(); ++slot) {
        const ProgramParameter& parameter = description_.parameters[slot];
        if (parameter.is_scalar || inputs_.files.contains(slot)) continue;
        const isa::Type type = *(signature_.slots[slot].type = parameter.type.value_or(isa::Type::F32));
        inputs_.numbers.try_emplace({slot, InputKey::Field::Bytes},
                                    Number::of(external_tensor(0, type, shape_of(slot)).bytes));
        // Any of these may hold signals.
        const bool may_be_shared = has_peers && (parameter.is_written || !isa::is_float(type));
        if (parameter.starts_as_zeros || may_be_shared)
            inputs_.numbers.try_emplace({slot, InputKey::Field::Fill}, Number::of(0));
    }
}

void ProgramInputs::bind_parameters(const Settings& settings, const Arguments& changes) {
    signature_.convention = &simpler::kConvention;
    for (const ProgramParameter& parameter : description_.parameters)
        signature_.slots.push_back({parameter.is_scalar ? Slot::Kind::Scalar : Slot::Kind::Tensor,
                                    parameter.name,
                                    {},
                                    parameter.type});
    Arguments arguments;
    for (const Slot& slot : signature_.slots) {
        if (settings.ranks && slot.kind == Slot::Kind::Scalar && slot.name.ends_with("ctx"))
            arguments.emplace_back(slot.name, kCommContext);
    }
    for (const Arguments& more : {arguments_for_ranks(signature_, settings), changes})
        arguments.insert(arguments.end(), more.begin(), more.end());
    inputs_ = Inputs::parse(signature_, arguments);
    invent_what_is_missing(settings.ranks.has_value());

    for (Binding& binding : ranks_.emplace(signature_, inputs_, gm_, settings.ranks).bindings()) {
        BoundCall call{.rank = static_cast<int>(calls_.size())};
        for (size_t slot = 0; slot < signature_.slots.size(); ++slot) {
            if (description_.parameters[slot].is_scalar) {
                call.scalars.push_back(binding.word(slot));
                continue;
            }
            const NpyHeader* file = binding.header(slot);
            const isa::Type stored = file != nullptr ? file->type.value_or(isa::Type::BF16) : isa::Type::F32;
            call.tensors.push_back(external_tensor(
                binding.word(slot), signature_.slots[slot].type.value_or(stored), shape_of(slot)));
        }
        calls_.push_back(std::move(call));
    }
}

const models::Buffer& ProgramInputs::place(const RecordedBuffer& buffer) {
    if (!buffer.windows.empty()) {
        std::vector<const models::Buffer*> windows;
        windows.reserve(buffer.windows.size());
        for (const size_t window : buffer.windows) windows.push_back(recorded_[window]);
        const models::Buffer& context = allocate_comm_context(gm_, buffer.rank);
        fill_comm_context(gm_, context, buffer.rank, windows);
        return context;
    }
    if (buffer.invented) {
        const auto filler = [seed = recorded_.size()](isa::Type type, uint64_t offset,
                                                      std::span<std::byte> bytes) {
            invent_bytes({}, seed, type, offset, bytes);
        };
        return gm_.invent(buffer.name, buffer.invented, filler, buffer.bytes);
    }
    if (buffer.file.empty()) return gm_.allocate(buffer.name, buffer.bytes);
    const NpyHeader header = read_npy_header(buffer.file);
    if (header.bytes() != buffer.bytes)
        throw std::runtime_error(fmt::format("{} holds {} bytes, and `{}` has {}", buffer.file,
                                             header.bytes(), buffer.name, buffer.bytes));
    return load_npy(gm_, buffer.name, buffer.file, header);
}

void ProgramInputs::bind_recording() {
    for (const RecordedBuffer& buffer : description_.buffers) recorded_.push_back(&place(buffer));
    for (const RecordedCall& recorded : description_.calls) {
        BoundCall& call = calls_.emplace_back(BoundCall{recorded.program, recorded.rank, recorded.after});
        for (const RecordedCall::Tensor& tensor : recorded.tensors) {
            call.tensors.push_back(external_tensor(recorded_[tensor.buffer]->address + tensor.offset,
                                                   tensor.type, tensor.shape, tensor.strides));
        }
        for (const RecordedCall::Scalar& scalar : recorded.scalars)
            call.scalars.push_back(scalar.value + (scalar.buffer ? recorded_[*scalar.buffer]->address : 0));
    }
}

Arguments ProgramInputs::other_inventions() {
    Arguments others;
    for (size_t slot = 0; ranks_ && slot < signature_.slots.size(); ++slot) {
        const Slot& one = signature_.slots[slot];
        const auto is_given = [&](const auto& entry) {
            return entry.first.slot == slot &&
                   (entry.first.is_content() || entry.first.field == InputKey::Field::Value);
        };
        if (inputs_.files.contains(slot) || inputs_.by_rank.contains(slot) ||
            std::ranges::any_of(inputs_.numbers, is_given))
            continue;
        if (one.kind == Slot::Kind::Scalar) others.emplace_back(one.name, "1");
        if (ranks_->bindings().front().consulted().contains({slot, InputKey::Field::Fill}) &&
            isa::is_integer(*one.type))
            others.emplace_back(one.name + ".step", "1");
    }
    return others;
}

void ProgramInputs::check_savable(const Arguments& saves) {
    if (!ranks_ && !saves.empty())
        throw std::runtime_error("a recorded program takes no --save: give a buffer `save_as`");
    for (const auto& [name, path] : saves) ranks_->bindings().front().check_savable(signature_.find(name));
}

void ProgramInputs::save(const Arguments& saves) {
    for (const auto& [name, path] : saves)
        ranks_->save(signature_.find(name), path, shape_of(signature_.find(name)));
    for (size_t i = 0; i < recorded_.size(); ++i) {
        const models::Buffer& buffer = *recorded_[i];
        if (description_.buffers[i].save_as.empty()) continue;
        gm_.touch({isa::Space::Gm, buffer.address, *buffer.size}, isa::Type::U8);
        write_npy(description_.buffers[i].save_as, NpyHeader::flat({}, *buffer.size),
                  reinterpret_cast<const std::byte*>(buffer.address));
    }
}

}  // namespace aicsim::sim
