// Follows a kernel's calls into Ascend C. It names each instruction and operand as the user did, keeps the
// queues' books, and stands in for the device compiler's own synchronisation.
#pragma once

#include <map>

#include "models/execution/kernel_library.hpp"
#include "sim/ascend_c/compiler_sync.hpp"
#include "sim/ascend_c/queue_ledger.hpp"

namespace aicsim::sim {

class ApiCalls : public models::KernelLibrary, public models::Observer {
public:
    ApiCalls(CheckContext& context, SourceMap& sources) : context_(context), sources_(sources) {}

    std::string_view name_at(isa::SiteId site, std::string_view otherwise) override;
    std::vector<isa::Instruction> adopt(const models::CoreView& core, isa::Instruction& instruction) override;

    [[nodiscard]] models::Interest interest() const override { return {.all_issues = true}; }
    void on_core_start(const models::CoreView& core) override;
    void on_issue(const models::CoreView& core, const isa::Instruction& instruction) override;
    void on_notice(const models::CoreView& core, isa::SiteId site, std::string_view mnemonic,
                   const isa::Notice& notice) override;
    void on_core_end(const models::CoreView& core, const models::Clock& at_return) override;
    void on_core_gone(const models::CoreView& core) override { cores_.erase(core.actor); }

private:
    struct Core {
        QueueLedger queues;
        std::optional<CompilerSync> sync;
        uint32_t call = 0;  // the latest that had tensors
        std::vector<isa::TensorArgument> arguments;
        bool has_lent_element = false;  // the next scalar access is on behalf of that call
        bool rounds_up = false;
    };

    void weigh(const models::CoreView& core, const isa::Instruction& instruction, isa::Access& access,
               const isa::TensorArgument* tensor);
    static bool is_element(const Core& state, const isa::Instruction& instruction, const isa::Access& access,
                           std::span<const isa::TensorArgument> arguments);

    CheckContext& context_;
    SourceMap& sources_;
    std::map<isa::ActorId, Core> cores_;
};

}  // namespace aicsim::sim
