#include "isa/vector/elementwise/elementwise.hpp"

#include <fmt/format.h>

#include "isa/vector/views.hpp"

namespace aicsim::isa {
namespace {

// Two loads, the operation, a store and the loop.
constexpr int64_t kScalarOperationsPerElement = 5;

// The columns of an fp4 tile count values; those of an int4 tile count bytes.
int64_t pitch_of(const Tile& tile) {
    return types::kFloats4.has(tile.type) ? tile.cols / 2 : tile.cols * tile.element_bytes();
}

Region placed_in(const Tile& tile, const Region& part) {
    Region region(Space::Ub, tile.address + part.begin(), part.run_bytes());
    for (const auto& [count, stride] : part.dimensions())
        region = region.repeated(static_cast<int64_t>(count), static_cast<int64_t>(stride));
    return region;
}

void object_to_overlap(const Call& call, int written, int other, std::string_view why) {
    call.object_to(rule::kOperandOverlap,
                   fmt::format("in `{}`, ${} at {:#x} overlaps ${} at {:#x}, but {}", call.mnemonic(),
                               written, call.tile(written).address, other, call.tile(other).address, why),
                   fmt::format("assign ${} an address of its own", written));
}

}  // namespace

Elementwise::Elementwise(const Call& call, const AcceptedTypes& accepted, ElementwiseForm form)
    : call_(call), form_(form), dst_(call.tile(0)), instruction_(vector_instruction(dst_.type)) {
    runs_ = require_vec_tiles(call);
    // A rejected type is still computed, so that one fault does not breed others.
    if (!require_type(call, dst_, accepted) && bits_of(dst_.type) < 8) runs_ = false;
    if (form.shape_from != 0) {
        const Tile shape = call.tile(form.shape_from);
        dst_ = with_valid_shape(dst_, shape.valid_rows, shape.valid_cols);
    }
    walk_.extent = {dst_.valid_rows, dst_.valid_cols};
    if (form.pairs_bytes && by_repeats() && bits_of(dst_.type) == 8)
        walk_.extent.cols += walk_.extent.cols & 1;
    // Only whole bytes of fp4 are written.
    if (types::kFloats4.has(dst_.type)) walk_.extent.cols &= ~int64_t{1};
    walk_.dst = stream_of(dst_);
    instruction_.writes(dst_, {walk_.dst.region(walk_.extent)});
}

Stream Elementwise::stream_of(const Tile& tile) {
    if (!tile.is_row_major()) {
        if (!form_.any_layout) {
            require_row_major(call_, tile);
        } else if (!extent().empty() && tile.cols != extent().cols) {
            call_.unsupported("on a part of a column-major tile");
        }
    }
    return {Stream::Kind::Elements, bits_of(tile.type), pitch_of(tile), tile.address};
}

void Elementwise::check_shape(const Tile& src) {
    const bool equal = src.valid_rows == dst_.valid_rows && src.valid_cols == dst_.valid_cols;
    if (equal || !runs_ || dst_.is_empty() || src.type == Type::PackedI4) return;
    if (!form_.needs_equal_shapes || !by_repeats()) return expect_covering_shape(call_, src, dst_);
    runs_ = false;
    call_.object_to(
        rule::kInvalidInstruction,
        fmt::format("on a2a3 `{}` does nothing, because $0 has {} x {} valid elements and ${} has {} x {}",
                    call_.mnemonic(), dst_.valid_rows, dst_.valid_cols, src.operand, src.valid_rows,
                    src.valid_cols),
        fmt::format("give $0 and ${} one valid shape", src.operand), Severity::Warning);
}

void Elementwise::add_tile(const Tile& tile, Stream::Kind kind) {
    Stream& stream = walk_.inputs.at(input_count_++);
    if (kind == Stream::Kind::Elements) {
        stream = stream_of(tile);
        check_shape(tile);
        if (form_.any_layout && tile.order != dst_.order && extent().rows > 1 && extent().cols > 1) {
            const Tile& turned = tile.is_row_major() ? dst_ : tile;
            require_declared_pitch(call_, view(turned, extent().rows, extent().cols, turned.cols), turned);
        }
        same_pitch_ = same_pitch_ && tile.cols == dst_.cols;
        Type& widest = std::get<VectorWork>(instruction_.work).type;
        if (bits_of(tile.type) > bits_of(widest)) widest = tile.type;
    } else {
        stream = {kind, bits_of(tile.type), static_cast<int64_t>(tile.address_of(1, 0) - tile.address),
                  tile.address};
    }
    const Region region = stream.region(extent());
    instruction_.reads(tile, {region});
    if (stream == walk_.dst || !region.overlaps(region_of(0))) return;
    walk_.entangled = true;
    if (!overlap_reported_ && !works_in_place(walk_.dst, stream, extent(), form_.order)) {
        overlap_reported_ = true;
        object_to_overlap(call_, 0, tile.operand,
                          "not element for element, so results overwrite what is still to be read");
    }
}

void Elementwise::inputs(std::initializer_list<size_t> operands) {
    for (const size_t operand : operands) {
        if (!call_.is_tile(operand)) {
            input_constant(scalar_as(type(), call_.scalar(operand)));
            continue;
        }
        Tile tile = call_.tile(operand);
        if (!require_same_type(call_, tile, dst_)) tile.type = type();
        add_tile(tile, Stream::Kind::Elements);
    }
}

Type Elementwise::input_of(size_t operand, const AcceptedTypes& accepted) {
    const Tile tile = call_.tile(operand);
    if (!require_type(call_, tile, accepted) && bits_of(tile.type) < 8) runs_ = false;
    add_tile(tile, Stream::Kind::Elements);
    return tile.type;
}

void Elementwise::input_per_row(size_t operand) {
    Tile tile = call_.tile(operand);
    if (!require_type(call_, tile, {{Type::F32}, {Type::F32}})) tile.type = Type::F32;
    add_tile(tile, Stream::Kind::OnePerRow);
}

void Elementwise::input_constant(uint64_t bits) {
    walk_.inputs.at(input_count_++) = {.address = bits};
}

Region Elementwise::region_of(size_t operand) const {
    for (const Access& access : instruction_.accesses) {
        if (access.operand == static_cast<int>(operand)) return access.region;
    }
    return {};
}

void Elementwise::keep_apart(size_t operand) {
    if (overlap_reported_ || !region_of(operand).overlaps(region_of(0))) return;
    overlap_reported_ = true;
    object_to_overlap(
        call_, 0, static_cast<int>(operand),
        fmt::format("{} writes $0 before it has finished reading ${}", name(call_.arch()), operand));
}

void Elementwise::scratch(size_t operand, uint64_t row_bytes, int64_t rows) {
    scratch(operand, Region(Space::Ub, 0, row_bytes).repeated(rows, pitch_of(call_.tile(operand))));
}

std::span<Access> Elementwise::scratch(size_t operand, const Region& part) {
    if (extent().empty() || part.empty()) return {};
    const Tile tmp = call_.tile(operand);
    const Region region = placed_in(tmp, part);
    for (const Access& access : instruction_.accesses) {
        if (overlap_reported_ || access.operand == tmp.operand || !access.region.overlaps(region)) continue;
        overlap_reported_ = true;
        object_to_overlap(call_, tmp.operand, access.operand, "it is overwritten as scratch");
    }
    return instruction_.writes(tmp, {region}, Access::Role::Temporary);
}

void Elementwise::destroy(size_t operand, bool at_once) {
    const Region region = region_of(operand);
    if (region.overlaps(region_of(0))) return;
    for (Access& access : instruction_.writes(call_.tile(operand), {region}, Access::Role::Temporary))
        access.starts_after_barrier = !at_once;
}

void Elementwise::spill(size_t operand, const Region& part) {
    const Tile tile = call_.tile(operand);
    if (!extent().empty()) instruction_.writes(tile, {placed_in(tile, part)}, Access::Role::Temporary);
}

void Elementwise::restore(size_t operand) {
    instruction_.writes(call_.tile(operand), {region_of(operand)});
}

void Elementwise::clear_rest_of_rows() {
    const Stream& dst = walk_.dst;
    const uint64_t used = dst.bytes_of(extent().cols);
    const auto pitch = static_cast<uint64_t>(dst.pitch);
    if (extent().empty() || used >= pitch) return;
    walk_.cleared = Region(Space::Ub, dst.address + used, pitch - used).repeated(extent().rows, dst.pitch);
    instruction_.writes(dst_, {walk_.cleared})[0].alignment = 1;
}

VectorPass Elementwise::pass(VectorOp op) const {
    Tile widest = dst_;
    widest.type = std::get<VectorWork>(instruction_.work).type;
    const bool by_row = by_repeats() && form_.order == RepeatOrder::TailsLast;
    return pass_over(call_.vector_unit(), op, widest, same_pitch_ && !by_row);
}

void Elementwise::steps(std::initializer_list<VectorOp> ops) {
    for (const VectorOp& op : ops) {
        add_pass(instruction_, by_repeats() && &op != ops.begin() ? after_barrier(pass(op)) : pass(op));
    }
}

void Elementwise::steps_by_row(std::initializer_list<VectorOp> ops) {
    if (!by_repeats() || extent().empty()) return steps(ops);
    const int64_t row_bytes =
        extent().cols * static_cast<int64_t>(size_of(std::get<VectorWork>(instruction_.work).type));
    for (const VectorOp op : ops)
        add_pass(instruction_, after_barrier(pass_by_row(op, extent().rows, row_bytes)));
    ends_with_barrier();
}

void Elementwise::starts_after_barrier(size_t operand) {
    for (Access& access : instruction_.accesses)
        access.starts_after_barrier |= access.operand == static_cast<int>(operand);
}

void Elementwise::ends_before_barrier(size_t operand) {
    for (Access& access : instruction_.accesses)
        access.ends_before_barrier |= access.operand == static_cast<int>(operand);
}

void Elementwise::starts_with_barrier() {
    instruction_.inner_barrier = true;
    for (Access& access : instruction_.accesses) access.starts_after_barrier = true;
}

void Elementwise::ends_with_barrier() {
    instruction_.inner_barrier = true;
    for (Access& access : instruction_.accesses) access.ends_before_barrier = true;
}

void Elementwise::emit(Kernel kernel, bool constant) {
    if (!runs_) instruction_ = vector_instruction(type());
    if (runs_ && !extent().empty()) {
        instruction_.execute = [walk = walk_, kernel = std::move(kernel)](const Memory& memory) {
            walk.execute(memory, kernel);
        };
        instruction_.propagate = [walk = walk_, constant](const Memory&, Definedness& definedness) {
            if (!constant) walk.propagate(definedness);
        };
    }
    call_.emit(std::move(instruction_));
}

void Elementwise::emit_as_scalar_loop(Kernel kernel, bool signals_vector) {
    if (!runs_) return emit(nullptr);
    const int64_t elements = extent().empty() ? 0 : extent().rows * extent().cols;
    instruction_.pipe = Pipe::S;
    instruction_.work = ScalarWork{static_cast<uint32_t>(1 + elements * kScalarOperationsPerElement)};
    for (Access& access : instruction_.accesses)
        access.alignment = static_cast<uint16_t>(size_of(access.type));
    call_.emit_hidden_flag_pair(Pipe::V, Pipe::S);
    emit(std::move(kernel));
    if (signals_vector) call_.emit_hidden_flag_pair(Pipe::S, Pipe::V);
}

}  // namespace aicsim::isa
