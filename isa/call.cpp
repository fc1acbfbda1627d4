#include "isa/call.hpp"

#include <fmt/format.h>

#include "isa/registry.hpp"

namespace aicsim::isa {

namespace {

using Kind = abi::Operand::Kind;

void note_tile(Access& access, const Tile& tile) {
    if (tile.is_view || tile.address > INT32_MAX || tile.declared_bytes() > INT32_MAX) return;
    access.tile_begin = static_cast<uint32_t>(tile.address);
    access.tile_bytes = static_cast<uint32_t>(tile.declared_bytes());
}

}  // namespace

const abi::Operand& Call::operand(size_t index, Kind kind) const {
    if (!is(index, kind)) unsupported("with these operands");
    return operands_[index];
}

Tile Call::tile(size_t index) const {
    return {*operand(index, Kind::Tile).tile, static_cast<int>(index)};
}

Tensor Call::tensor(size_t index) const {
    return {*operand(index, Kind::Tensor).tensor, static_cast<int>(index)};
}

const abi::Operand& Call::scalar(size_t index) const {
    return operand(index, Kind::Scalar);
}

int64_t Call::integer(size_t index) const {
    const bool integral =
        is(index, Kind::Option) || is(index, Kind::Pointer) || is_integer(scalar(index).type);
    if (!integral) unsupported("with a floating-point value in place of an integer");
    return static_cast<int64_t>(operands_[index].bits);
}

std::optional<uint64_t> Call::find_option(std::string_view label) const {
    for (const abi::Operand& candidate : operands_) {
        if (candidate.kind == Kind::Option && candidate.label == label) return candidate.bits;
    }
    return std::nullopt;
}

int Call::place_of(int operand) const {
    return operand >= 0 && static_cast<size_t>(operand) < places_.size() ? places_[operand] : operand;
}

std::string Call::with_places(std::string text) const {
    for (size_t i = 1; i < text.size(); ++i) {
        const bool names_operand = text[i - 1] == '$' && text[i] >= '0' && text[i] <= '9';
        if (names_operand) text[i] = static_cast<char>('0' + place_of(text[i] - '0'));
    }
    return text;
}

void Call::emit(Instruction&& instruction) const {
    for (Access& access : instruction.accesses) {
        if (access.assigned_at != 0 && is_tile(access.operand)) note_tile(access, tile(access.operand));
        access.operand = static_cast<int8_t>(place_of(access.operand));
    }
    instruction.mnemonic = mnemonic_;
    instruction.site = site_;
    core_.issue(std::move(instruction));
}

void Call::emit_hidden_barrier(Pipe pipe) const {
    emit({.opcode = Opcode::Barrier, .pipe = pipe, .hidden = true});
}

void Call::emit_hidden_barrier_all() const {
    emit({.opcode = Opcode::BarrierAll, .hidden = true});
}

void Call::emit_hidden_flag_pair(Pipe from, Pipe to, int id) const {
    emit({.opcode = Opcode::SetFlag, .pipe = from, .peer = to, .hidden = true, .id = id});
    emit({.opcode = Opcode::WaitFlag, .pipe = to, .peer = from, .hidden = true, .id = id});
}

uint64_t Call::lower_as(std::string_view name, std::span<const abi::Operand> operands,
                        std::span<const int> places) const {
    Call part(core_, mnemonic_, operands, site_);
    part.places_ = places.empty() ? places_ : places;
    lowering_of(name).lower(part);
    return part.result;
}

void Call::object_to(std::string_view rule, std::string message, std::string fix, Severity severity) const {
    Objection objection;
    objection.rule = rule;
    objection.severity = severity;
    objection.message = with_places(std::move(message));
    objection.fix = with_places(std::move(fix));
    if (is_tile(0)) {
        const abi::Tile& first = *operands_[0].tile;
        objection.result = {first.space, first.address,
                            uint64_t{1} * first.rows * first.cols * size_of(first.type)};
    }
    notify(objection);
}

void Call::unsupported(std::string_view what) const {
    throw Unsupported(fmt::format("`{}` {} is not supported on {}", mnemonic_, what, name(arch())));
}

}  // namespace aicsim::isa
