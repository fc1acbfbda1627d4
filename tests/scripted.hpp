// Programs that issue bare instructions, for tests that need no compiler. A site is the test's own line.
#pragma once

#include <functional>

#include "isa/call.hpp"
#include "isa/registry.hpp"
#include "models/chip.hpp"
#include "models/execution/system.hpp"

namespace aicsim::scripted {

using isa::Opcode;
using isa::Pipe;
using Kind = isa::Access::Kind;
using Line = isa::SiteId;

inline const isa::Registration kIssuing{{"scripted.issue", [](isa::Call& call) {
                                             call.emit(isa::Instruction(call.object<isa::Instruction>(0)));
                                         }}};

// Each of these returns its line.
inline Line issue(isa::Instruction instruction, Line line = __builtin_LINE()) {
    abi::Operand operand{abi::Operand::Kind::Object, abi::Type::U8, "instruction", {}};
    operand.object = &instruction;
    models::running_core::call("scripted.issue", {&operand, 1}, line);
    return line;
}

inline Line set(Pipe from, Pipe to, int id = 0, Line line = __builtin_LINE()) {
    return issue({.opcode = Opcode::SetFlag, .pipe = from, .peer = to, .id = id}, line);
}
inline Line wait(Pipe from, Pipe to, int id = 0, Line line = __builtin_LINE()) {
    return issue({.opcode = Opcode::WaitFlag, .pipe = to, .peer = from, .id = id}, line);
}
inline Line drain(Line line = __builtin_LINE()) {
    return issue({.opcode = Opcode::BarrierAll}, line);
}

inline Line move(Pipe pipe, const isa::Region& to, const isa::Region& from, Line line = __builtin_LINE()) {
    return issue(
        {.pipe = pipe,
         .accesses = {{.region = from, .alignment = isa::usual_alignment(from.space())},
                      {.region = to, .kind = Kind::Write, .alignment = isa::usual_alignment(to.space())}},
         .work = isa::TransferWork{.from = from.space(), .to = to.space(), .bytes = to.bytes()}},
        line);
}

inline isa::Region ub(uint64_t address = 0, uint64_t bytes = 4096) {
    return {isa::Space::Ub, address, bytes};
}

class Script : public models::Program {
public:
    explicit Script(std::function<void(const isa::CoreInfo&)> body) : body_(std::move(body)) {}
    explicit Script(const std::function<void()>& body) : body_([body](const isa::CoreInfo&) { body(); }) {}

    void run(const isa::CoreInfo& core) override { body_(core); }

private:
    std::function<void(const isa::CoreInfo&)> body_;
};

// A chip with one buffer in its GM.
struct Bench {
    [[nodiscard]] isa::Region in_gm(uint64_t offset = 0, uint64_t bytes = 4096) const {
        return {isa::Space::Gm, address + offset, bytes};
    }

    models::Chip chip = models::load_chip(isa::kDefaultArch);
    models::GlobalMemory gm;
    uint64_t address = gm.allocate("data", 1 << 20).address;
};

}  // namespace aicsim::scripted
