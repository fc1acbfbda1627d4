// One call from the kernel, as its lowering sees it. A lowering must depend on nothing but its operands and
// its core, because a call that repeats is replayed without it.
#pragma once

#include <map>
#include <optional>

#include "isa/core_states.hpp"
#include "isa/instruction.hpp"
#include "isa/notice.hpp"

namespace aicsim::isa {

// The core that a call runs on.
class Issuer : public CoreStates {
public:
    virtual ~Issuer() = default;

    [[nodiscard]] virtual const CoreInfo& info() const = 0;
    [[nodiscard]] virtual uint64_t capacity(Space space) const = 0;
    // A clock for the kernel to read. It counts issued instructions, so that costs cannot steer a kernel.
    [[nodiscard]] virtual uint64_t ticks() = 0;

    // An instruction on S has finished when this returns; others are only queued.
    virtual void issue(Instruction&& instruction) = 0;
    // Before a lowering reads what an earlier instruction has left in a register.
    virtual void settle() {}
    virtual void notify(SiteId site, std::string_view mnemonic, const Notice& notice) = 0;
};

struct Tensor : abi::Tensor {
    int operand = -1;
};

// The accessors throw Unsupported when the operand is of another kind, so that an overload which a lowering
// does not know stops the run.
class Call {
public:
    Call(Issuer& core, std::string_view mnemonic, std::span<const abi::Operand> operands, SiteId site)
        : core_(core), mnemonic_(mnemonic), operands_(operands), site_(site) {}

    [[nodiscard]] Issuer& core() const { return core_; }
    [[nodiscard]] Arch arch() const { return core_.info().arch; }
    [[nodiscard]] const Architecture& target() const { return core_.info().target(); }
    [[nodiscard]] VectorUnit vector_unit() const { return target().vector_unit; }
    [[nodiscard]] std::string_view mnemonic() const { return mnemonic_; }
    [[nodiscard]] SiteId site() const { return site_; }
    [[nodiscard]] std::span<const abi::Operand> operands() const { return operands_; }

    [[nodiscard]] bool is(size_t index, abi::Operand::Kind kind) const {
        return index < operands_.size() && operands_[index].kind == kind;
    }
    [[nodiscard]] bool is_tile(size_t index) const { return is(index, abi::Operand::Kind::Tile); }
    [[nodiscard]] bool is_tensor(size_t index) const { return is(index, abi::Operand::Kind::Tensor); }
    [[nodiscard]] bool is_scalar(size_t index) const { return is(index, abi::Operand::Kind::Scalar); }

    [[nodiscard]] Tile tile(size_t index) const;
    [[nodiscard]] Tensor tensor(size_t index) const;
    [[nodiscard]] const abi::Operand& scalar(size_t index) const;
    // An integer scalar, an enumerator or a pointer.
    [[nodiscard]] int64_t integer(size_t index) const;

    template <class Record>
    [[nodiscard]] Record& object(size_t index) const {
        return *static_cast<Record*>(operand(index, abi::Operand::Kind::Object).object);
    }

    // The first option with this label, wherever it stands.
    template <class Value>
    [[nodiscard]] Value option(std::string_view label, Value otherwise) const {
        const auto bits = find_option(label);
        return bits ? static_cast<Value>(*bits) : otherwise;
    }
    [[nodiscard]] std::optional<uint64_t> find_option(std::string_view label) const;

    void emit(Instruction&& instruction) const;
    // Synchronisation inside an instruction.
    void emit_hidden_barrier(Pipe pipe) const;
    void emit_hidden_barrier_all() const;
    void emit_hidden_flag_pair(Pipe from, Pipe to, int id = 0) const;

    // Lowers another instruction as a part of this one, under this call's mnemonic and site. `places` says
    // where the leading operands stand in the user's call, if elsewhere.
    uint64_t lower_as(std::string_view name, std::span<const abi::Operand> operands,
                      std::span<const int> places = {}) const;

    void notify(const Notice& notice) const { core_.notify(site_, mnemonic_, notice); }
    void object_to(std::string_view rule, std::string message, std::string fix = {},
                   Severity severity = Severity::Error) const;
    [[noreturn]] void unsupported(std::string_view what) const;

    // What the call returns to the kernel.
    uint64_t result = 0;

private:
    [[nodiscard]] const abi::Operand& operand(size_t index, abi::Operand::Kind kind) const;
    [[nodiscard]] int place_of(int operand) const;
    [[nodiscard]] std::string with_places(std::string text) const;

    Issuer& core_;
    std::string_view mnemonic_;
    std::span<const abi::Operand> operands_;
    SiteId site_;
    std::span<const int> places_;
};

}  // namespace aicsim::isa
