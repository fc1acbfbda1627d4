#include "isa/vector/elementwise/walk.hpp"

#include <vector>

namespace aicsim::isa {
namespace {

// `bytes` holds the stream's first element.
Source source_at(const Stream& stream, const std::byte* bytes, int64_t row) {
    if (stream.kind == Stream::Kind::Constant) return Source::constant(stream.address);
    if (stream.kind == Stream::Kind::Elements) return bytes + row * stream.pitch;
    uint64_t value = 0;
    std::memcpy(&value, bytes + row * stream.pitch, stream.bytes_of(1));
    return Source::constant(value);
}

}  // namespace

void Walk::execute(const Memory& memory, const Kernel& kernel) const {
    std::array<const std::byte*, kMostInputs> starts{};
    std::array<std::vector<std::byte>, kMostInputs> copies;
    bool dense = dst.is_dense(extent);
    for (size_t i = 0; i < kMostInputs; ++i) {
        const Stream& input = inputs[i];
        dense = dense && input.is_dense(extent);
        if (input.kind == Stream::Kind::Constant) continue;
        starts[i] = memory.at(Space::Ub, input.address);
        if (!entangled) continue;
        // So that the result does not depend on the host's vector length.
        copies[i].assign(starts[i], starts[i] + (input.region(extent).end() - input.address));
        starts[i] = copies[i].data();
    }
    const Extent walked = dense ? Extent{1, extent.rows * extent.cols} : extent;
    for (int64_t row = 0; row < walked.rows; ++row) {
        kernel(memory.at(Space::Ub, dst.address_of(row, 0)),
               {source_at(inputs[0], starts[0], row), source_at(inputs[1], starts[1], row),
                source_at(inputs[2], starts[2], row)},
               static_cast<size_t>(walked.cols));
    }
    cleared.for_each_run(
        [&](uint64_t address, uint64_t bytes) { std::memset(memory.at(Space::Ub, address), 0, bytes); });
}

void Walk::propagate(Definedness& definedness) const {
    const auto taint_of = [&](int64_t row, int64_t col, int64_t count) {
        Taint taint = 0;
        for (const Stream& input : inputs) {
            if (input.kind == Stream::Kind::Constant) continue;
            taint =
                either(taint, definedness.of(Space::Ub, input.address_of(row, col), input.bytes_of(count)));
        }
        return taint;
    };
    for (int64_t row = 0; row < extent.rows; ++row) {
        if (taint_of(row, 0, extent.cols) == 0) continue;
        for (int64_t col = 0; col < extent.cols;) {
            const Taint taint = taint_of(row, col, 1);
            int64_t end = col + 1;
            while (end < extent.cols && taint_of(row, end, 1) == taint) ++end;
            const uint64_t first = dst.address_of(row, col);
            if (taint != 0)
                definedness.mark(Space::Ub, first, dst.address_of(row, 0) + dst.bytes_of(end) - first, taint);
            col = end;
        }
    }
}

Kernel binary_kernel(BinaryOp op, Type type, Subnormals subnormals) {
    return [=](std::byte* dst, const Inputs& in, size_t count) {
        combine(op, type, dst, in[0], in[1], count, subnormals);
    };
}

Kernel unary_kernel(UnaryOp op, Type type, Subnormals subnormals) {
    return [=](std::byte* dst, const Inputs& in, size_t count) {
        transform(op, type, dst, in[0].run, count, subnormals);
    };
}

void FloatFormula::operator()(std::byte* dst, const Inputs& inputs, size_t count) const {
    std::array<Chunk<float>, kMostInputs> wide;
    for (size_t first = 0; first < count; first += kChunk) {
        const size_t size = std::min(kChunk, count - first);
        for (size_t i = 0; i < kMostInputs; ++i) load_chunk(types[i], inputs[i], first, size, wide[i]);
        formula({{wide[0].data(), size}}, {{wide[1].data(), size}}, {{wide[2].data(), size}});
        convert_run(result, dst + first * size_of(result), Type::F32,
                    reinterpret_cast<const std::byte*>(wide[0].data()), size, Rounding::NearestEven,
                    overflow);
    }
}

}  // namespace aicsim::isa
