#include "sim/ascend_c/api_calls.hpp"

#include "sim/ascend_c/tensor_bounds.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {

using Step = isa::AscendCNotice::Step;

std::string_view ApiCalls::name_at(isa::SiteId site, std::string_view otherwise) {
    const std::string_view name = sources_.api_call_at(site).name;
    return name.empty() ? otherwise : name;
}

void ApiCalls::on_core_start(const models::CoreView& core) {
    Core& state = cores_.try_emplace(core.actor, Core{{context_, core}}).first->second;
    if (core.kind == isa::CoreKind::Vector && context_.task_of(core).build.has_auto_sync)
        state.sync.emplace(context_.gm, context_.target.capacity[isa::index_of(isa::Space::Ub)]);
}

void ApiCalls::on_issue(const models::CoreView& core, const isa::Instruction& instruction) {
    if (std::optional<CompilerSync>& sync = cores_.at(core.actor).sync) sync->note(instruction);
}

void ApiCalls::on_notice(const models::CoreView& core, isa::SiteId site, std::string_view mnemonic,
                         const isa::Notice& notice) {
    const auto* event = dynamic_cast<const isa::AscendCNotice*>(&notice);
    if (event == nullptr) return;
    Core& state = cores_.at(core.actor);
    const ApiCall call = sources_.api_call_at(site);
    if (event->step != Step::Tensor && event->step != Step::Element)
        return state.queues.note({site, mnemonic}, *event);
    // The library's calls among its own functions are its own business.
    if (!call.is_direct) return;
    const bool is_next_argument =
        call.number == state.call &&
        (event->step == Step::Element ||
         (!state.arguments.empty() && event->tensor.place > state.arguments.back().place));
    if (!is_next_argument) state.arguments.clear();
    state.call = call.number;
    state.has_lent_element = event->step == Step::Element;
    if (event->step == Step::Tensor) state.arguments.push_back(event->tensor);
}

void ApiCalls::on_core_end(const models::CoreView& core, const models::Clock& /*at_return*/) {
    cores_.at(core.actor).queues.finish();
}

std::vector<isa::Instruction> ApiCalls::adopt(const models::CoreView& core, isa::Instruction& instruction) {
    Core& state = cores_.at(core.actor);
    const ApiCall call = sources_.api_call_at(instruction.site);
    if (call.name.empty() && !(state.has_lent_element && instruction.pipe == isa::Pipe::S)) return {};
    const bool loads_scales = instruction.mnemonic == "copy_cbuf_to_fbuf";
    // A comparison has no mask, so the library rounds its count up to whole repeats.
    state.rounds_up = instruction.mnemonic.starts_with("vcmp");
    if (!call.name.empty()) instruction.mnemonic = call.name;
    if (instruction.opcode != isa::Opcode::Data) return {};
    std::span<const isa::TensorArgument> arguments;
    if (call.name.empty() || call.number == state.call) arguments = state.arguments;
    const isa::TensorArgument* tensor = nullptr;
    std::pair last(int8_t{-1}, isa::Access::Kind::Read);
    for (isa::Access& access : instruction.accesses) {
        // The later pieces of an operand, such as its last repeat, may lie wholly outside its tensor.
        const std::pair operand(access.operand, access.kind);
        if (std::exchange(last, operand) != operand || access.operand < 0 || tensor == nullptr)
            tensor = is_element(state, instruction, access, arguments) ? arguments.data()
                                                                       : tensor_of(access, arguments);
        weigh(core, instruction, access, tensor);
    }
    if (instruction.add_indexed_accesses) {
        instruction.add_indexed_accesses = [this, &core, add = std::move(instruction.add_indexed_accesses),
                                            tensors = std::vector(arguments.begin(), arguments.end())](
                                               const isa::Memory& memory, isa::Instruction& self) {
            const size_t declared = self.accesses.size();
            add(memory, self);
            for (size_t i = declared; i < self.accesses.size(); ++i)
                weigh(core, self, self.accesses[i], tensor_of(self.accesses[i], tensors));
        };
    }
    // The library's own loops load the next scales straight after the fixpipe that reads the last, so the
    // device keeps those in order.
    if (loads_scales) {
        return {{.opcode = isa::Opcode::Barrier,
                 .pipe = instruction.pipe,
                 .hidden = true,
                 .mnemonic = instruction.mnemonic,
                 .site = instruction.site}};
    }
    return state.sync ? state.sync->order(instruction) : std::vector<isa::Instruction>();
}

// An element belongs to the tensor whose method this is, however far out it lies.
bool ApiCalls::is_element(const Core& state, const isa::Instruction& instruction, const isa::Access& access,
                          std::span<const isa::TensorArgument> arguments) {
    return instruction.pipe == isa::Pipe::S && arguments.size() == 1 &&
           arguments[0].space == access.region.space() && access.region.begin() >= arguments[0].address &&
           (state.has_lent_element || is_one_of(instruction.mnemonic, {"GetValue", "SetValue"}));
}

void ApiCalls::weigh(const models::CoreView& core, const isa::Instruction& instruction, isa::Access& access,
                     const isa::TensorArgument* tensor) {
    access.operand = static_cast<int8_t>(tensor != nullptr ? tensor->place : -1);
    if (tensor == nullptr) return;
    QueueLedger& queues = cores_.at(core.actor).queues;
    queues.note_use(instruction, *tensor);
    if (cores_.at(core.actor).rounds_up && !access.writes()) drop_rest_of_repeat(access, *tensor);
    check_bounds(context_, core, instruction, access, *tensor, queues);
}

}  // namespace aicsim::sim
