// invalid-instruction for pipes, flag pairs and locks that a core lacks, and the objections of lowerings.
#include <fmt/format.h>

#include <bitset>

#include "models/execution/flags.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {
namespace {

using isa::Instruction;
using isa::Opcode;
using isa::Pipe;
using models::CoreView;

class LegalityChecker : public Checker {
public:
    using Checker::Checker;

    [[nodiscard]] models::Interest interest() const override { return {.all_issues = true}; }

    void on_issue(const CoreView& core, const Instruction& instruction) override {
        check_pipe(core, instruction, instruction.pipe);
        switch (instruction.opcode) {
            case Opcode::SetFlag:
            case Opcode::WaitFlag:
                return check_flag_pair(core, instruction);
            case Opcode::Barrier:
                if (instruction.pipe != Pipe::S) return;
                return report(instruction, "a barrier on S faults on the device",
                              "remove it: S already runs in order");
            case Opcode::CrossCoreSet:
                // A store to the FFTS address is how S does it.
                if (instruction.pipe != Pipe::S || instruction.mnemonic == "st_dev") return;
                return report(instruction, "a cross-core flag cannot be set from S",
                              "set it from the pipe that made the data");
            case Opcode::GetBuffer:
            case Opcode::ReleaseBuffer:
                return check_lock(core, instruction);
            default:
                return;
        }
    }

    void on_core_gone(const CoreView& core) override { locks_held_.erase(core.actor); }

    void on_notice(const CoreView& core, isa::SiteId site, std::string_view mnemonic,
                   const isa::Notice& notice) override {
        const auto* objection = dynamic_cast<const isa::Objection*>(&notice);
        if (objection == nullptr) return;
        const Mention call{site, mnemonic};
        context_.log.add({objection->rule, site, 0, variant_of(objection->message)}, [&](Finding& finding) {
            finding.severity = objection->severity;
            finding.message = context_.cite.with_operands(call, objection->message);
            finding.locations = {context_.cite.at(call, "")};
            if (objection->cause_site != 0) {
                finding.locations.push_back(context_.cite.at(
                    {objection->cause_site, objection->cause_mnemonic}, std::string(objection->cause_label)));
            }
            finding.notes = {fmt::format("first on {}", core.name)};
            finding.fix = context_.cite.with_operands(call, objection->fix);
        });
    }

private:
    // Messages that differ only in their numbers are one fault.
    static int64_t variant_of(std::string_view message) {
        uint64_t hash = 0;
        for (const char c : message) {
            if ((c < '0' || c > '9') && (c < 'a' || c > 'f'))
                hash = hash * 131 + static_cast<unsigned char>(c);
        }
        return static_cast<int64_t>(hash);
    }

    [[gnu::cold, gnu::noinline]] void report(const Instruction& instruction, std::string_view message,
                                             std::string_view fix, Severity severity = Severity::Error) {
        context_.log.add({isa::rule::kInvalidInstruction, instruction.site, 0, variant_of(message)},
                         [&](Finding& finding) {
                             finding.severity = severity;
                             finding.message = message;
                             finding.locations = {context_.cite.at(instruction, "")};
                             finding.fix = fix;
                         });
    }

    void check_pipe(const CoreView& core, const Instruction& instruction, Pipe pipe) {
        if (!context_.target.has_pipe(core.kind, pipe)) report_missing_pipe(core, instruction, pipe);
    }

    [[gnu::cold, gnu::noinline]] void report_missing_pipe(const CoreView& core,
                                                          const Instruction& instruction, Pipe pipe) {
        // Kernels that pass on a5 keep a2a3's flags to the cube's MTE3.
        const bool is_flag = instruction.opcode == Opcode::SetFlag || instruction.opcode == Opcode::WaitFlag;
        const bool is_tolerated = is_flag && pipe == Pipe::Mte3;
        report(instruction,
               fmt::format("{} uses {}, a pipe that {} {} cores do not have",
                           Citations::instruction(instruction), name(pipe), name(core.arch), name(core.kind)),
               "guard the code with __DAV_VEC__ or __DAV_CUBE__, or name a pipe of this core",
               is_tolerated ? Severity::Warning : Severity::Error);
    }

    [[gnu::cold, gnu::noinline]] void report_flag_to_itself(const Instruction& instruction) {
        report(instruction, fmt::format("the manual lists no flag from {} to itself", name(instruction.pipe)),
               fmt::format("use pipe_barrier(PIPE_{})", name(instruction.pipe)), Severity::Warning);
    }

    void check_flag_pair(const CoreView& core, const Instruction& instruction) {
        const auto [low, high] = std::minmax(instruction.pipe, instruction.peer);
        if (low == high) return report_flag_to_itself(instruction);
        check_pipe(core, instruction, instruction.peer);
        if (low == Pipe::M && high == Pipe::Mte3 && core.kind == isa::CoreKind::Cube &&
            core.target().l1_reaches_gm) {
            report(instruction, "there is no flag between M and MTE3",
                   "results leave L0C through FIX; name that pipe");
        }
    }

    [[gnu::noinline]] void check_lock(const CoreView& core, const Instruction& instruction) {
        if (instruction.id < 0 || instruction.id >= static_cast<int64_t>(models::BufferLock::kIds)) {
            return report(instruction, fmt::format("there is no buffer id {}", instruction.id),
                          "use an id from 0 to 27");
        }
        auto held = locks_held_[core.actor][static_cast<size_t>(instruction.id)];
        const bool gets = instruction.opcode == Opcode::GetBuffer;
        if (held == gets) {
            report(instruction,
                   fmt::format("buffer id {} is {}", instruction.id,
                               gets ? "taken while it is held" : "released while it is free"),
                   "pair each get_buf with one rls_buf, and do not nest them");
        }
        held = gets;
    }

    PerActor<std::bitset<models::BufferLock::kIds>> locks_held_;
};

const CheckerRegistration<LegalityChecker> kRegistered;

}  // namespace
}  // namespace aicsim::sim
