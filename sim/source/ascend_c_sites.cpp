#include "sim/source/ascend_c_sites.hpp"

#include <algorithm>

#include "isa/registry.hpp"
#include "sim/compile/ascend_c_cores.hpp"

namespace aicsim::sim {

std::string_view api_name(const Frame& frame) {
    const std::string_view name = frame.function != nullptr ? frame.function : "Ascend C";
    return name.starts_with("operator") ? name : name.substr(0, name.find('<'));
}

std::set<std::string_view> IssuingFunctions::called_by(const Function& function) {
    std::set<std::string_view> names;
    for (const Function* callee : kernel_.file->callees(function)) {
        const std::vector<Frame> frames = kernel_.debug->frames_at(callee->begin);
        if (!frames.empty() && frames.back().is_in_ascend_c && issues(*callee))
            names.insert(api_name(frames.back()));
    }
    return names;
}

// A queue waits only for a buffer that has been used before, so a call that only waits need never run one.
bool IssuingFunctions::issues(const Function& function) {
    if (const auto [known, is_new] = known_.try_emplace(&function, false); !is_new) return known->second;
    const isa::Lowering* lowering = isa::find_lowering(global_name(function.symbol));
    return known_[&function] =
               lowering != nullptr
                   ? lowering->kind == isa::Lowering::Kind::Instruction && lowering->name != "wait_flag"
                   : std::ranges::any_of(kernel_.file->callees(function),
                                         [&](const Function* callee) { return issues(*callee); });
}

}  // namespace aicsim::sim
