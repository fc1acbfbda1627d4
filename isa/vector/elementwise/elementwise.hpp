// Builds an instruction in which each valid element of operand 0 is a function of the same element of its
// inputs. It makes the checks that all such instructions share.
#pragma once

#include "isa/registry.hpp"
#include "isa/vector/checks.hpp"
#include "isa/vector/elementwise/walk.hpp"
#include "isa/vector/passes.hpp"

namespace aicsim::isa {

inline constexpr AcceptedTypes kReals{types::kFloatHalf, types::kFloatHalf};

struct ElementwiseForm {
    // The library does not look at the layout, so any will do whose valid elements are adjacent.
    bool any_layout = false;
    // a2a3 does nothing unless all valid shapes are equal.
    bool needs_equal_shapes = false;
    // a2a3 has no 8-bit lanes for it and takes such elements in pairs.
    bool pairs_bytes = false;
    RepeatOrder order = RepeatOrder::ByRow;
    // The operand whose valid shape counts.
    size_t shape_from = 0;
};

class Elementwise {
public:
    Elementwise(const Call& call, const AcceptedTypes& accepted, ElementwiseForm form = {});

    [[nodiscard]] Type type() const { return dst_.type; }
    [[nodiscard]] Extent extent() const { return walk_.extent; }
    [[nodiscard]] bool by_repeats() const { return call_.vector_unit() == VectorUnit::Repeats; }

    // The kernel gets its inputs in the order of these calls.

    // Tiles or scalars, of the destination's type.
    void inputs(std::initializer_list<size_t> operands);
    // A tile of its own type, which is returned.
    Type input_of(size_t operand, const AcceptedTypes& accepted);
    // The first element of each row of a float tile.
    void input_per_row(size_t operand);
    void input_constant(uint64_t bits);

    // The destination is written before this input is last read.
    void keep_apart(size_t operand);
    // A part of a tmp operand that the instruction overwrites. It must lie apart from the other operands.
    void scratch(size_t operand, uint64_t row_bytes, int64_t rows = 1);
    // The same for any region, whose addresses count from the operand's. Returns the access, if any.
    std::span<Access> scratch(size_t operand, const Region& part);
    // An input that the instruction also uses as scratch, after its first barrier unless `at_once`.
    void destroy(size_t operand, bool at_once = false);
    // Other bytes of an input's tile that become scratch, counted from its address.
    void spill(size_t operand, const Region& part);
    // An input that the instruction converts in place, and then back.
    void restore(size_t operand);
    // The rest of each valid row of the destination becomes zero.
    void clear_rest_of_rows();

    // Operations on the whole tile, with barriers between them on a2a3.
    void steps(std::initializer_list<VectorOp> ops);
    // On a2a3 the library takes the rows one by one, with a barrier after every step.
    void steps_by_row(std::initializer_list<VectorOp> ops);
    // Where an operand's accesses stand to the barriers.
    void starts_after_barrier(size_t operand);
    void ends_before_barrier(size_t operand);
    void starts_with_barrier();
    void ends_with_barrier();

    // A result that is `constant` whatever the inputs hold is defined even where they are not.
    void emit(Kernel kernel, bool constant = false);
    // The scalar unit does the work, once V has drained.
    void emit_as_scalar_loop(Kernel kernel, bool signals_vector = true);

private:
    Stream stream_of(const Tile& tile);
    void add_tile(const Tile& tile, Stream::Kind kind);
    void check_shape(const Tile& src);
    [[nodiscard]] Region region_of(size_t operand) const;
    [[nodiscard]] VectorPass pass(VectorOp op) const;

    const Call& call_;
    ElementwiseForm form_;
    Tile dst_;
    Walk walk_;
    size_t input_count_ = 0;
    Instruction instruction_;
    bool same_pitch_ = true;
    bool runs_ = true;
    // One finding per call is enough.
    bool overlap_reported_ = false;
};

// Whether the call asks for HIGH_PRECISION in the option `algorithm`. a2a3 ignores it.
inline bool is_high_precision(const Call& call, std::string_view algorithm) {
    return call.vector_unit() == VectorUnit::Registers && call.option(algorithm, false);
}

inline Subnormals subnormals_of(const Call& call, Subnormals usual, std::string_view algorithm) {
    return is_high_precision(call, algorithm) ? Subnormals::Keep : usual;
}

}  // namespace aicsim::isa
