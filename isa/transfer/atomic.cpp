#include "isa/transfer/atomic.hpp"

#include "aicsim/options.hpp"
#include "isa/control/registers.hpp"
#include "isa/transfer/rejection.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {

void Atomic::store(const Runs& runs, std::byte* to, const std::byte* from) const {
    if (!operation) return copy_runs(runs, to, from);
    const size_t count = static_cast<size_t>(runs.bytes) / size_of(type);
    runs.for_each([&](int64_t to_offset, int64_t from_offset) {
        combine(*operation, type, to + to_offset, to + to_offset, from + from_offset, count);
    });
}

Atomic take_atomic_mode(const Call& call, Type type) {
    if (call.option("AtomicType", pto::AtomicType::AtomicNone) == pto::AtomicType::AtomicAdd) {
        constexpr TypeSet kAccepted = types::kFloats | types::kSigned16And32 | TypeSet{Type::I8};
        require(kAccepted.has(type), "adds {} atomically, but not {}", kAccepted.describe(), name(type));
        Registers registers = call.core().peek<Registers>();
        registers.atomic_type.reset();
        registers.atomic_op = AtomicOp::Add;
        update_registers(call, registers);
        return {BinaryOp::Add, type};
    }
    const auto& registers = call.core().peek<Registers>();
    if (!registers.atomic_type) return {};
    constexpr std::array kOperations{BinaryOp::Add, BinaryOp::Maximum, BinaryOp::Minimum};
    return {kOperations.at(index_of(registers.atomic_op)), *registers.atomic_type};
}

}  // namespace aicsim::isa
