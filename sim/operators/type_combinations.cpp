#include "sim/operators/type_combinations.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace aicsim::sim {
namespace {

using Combination = std::vector<CallTensor>;

std::vector<Combination> listed_combinations(const ascend_c::Definition& definition, const Wishes& wishes) {
    std::vector<ascend_c::TensorDefinition> tensors = definition.inputs;
    tensors.insert(tensors.end(), definition.outputs.begin(), definition.outputs.end());
    size_t count = 1;
    for (const ascend_c::TensorDefinition& tensor : tensors) count = std::max(count, tensor.types.size());
    std::vector<Combination> all(count);
    for (size_t i = 0; i < count; ++i) {
        for (const ascend_c::TensorDefinition& tensor : tensors) {
            const std::optional<int> wished = wishes.tensors[all[i].size()].type;
            const auto leader = std::ranges::find(all[i], tensor.follows, &CallTensor::name);
            CallTensor one{.name = tensor.name,
                           .is_list = tensor.presence == ascend_c::TensorDefinition::Presence::List,
                           .is_output = all[i].size() >= definition.inputs.size()};
            if (!tensor.types.empty()) one.type = tensor.types[std::min(i, tensor.types.size() - 1)];
            if (!tensor.formats.empty()) one.format = tensor.formats[std::min(i, tensor.formats.size() - 1)];
            if (leader != all[i].end()) one.type = leader->type;
            if (tensor.is_crossed && wished && std::ranges::count(tensor.types, *wished) > 0)
                one.type = *wished;
            all[i].push_back(std::move(one));
        }
    }
    return all;
}

std::string types_in(const Combination& combination) {
    std::string text;
    for (const CallTensor& tensor : combination)
        text += fmt::format("{}{}", text.empty() ? "" : " ", element_type(tensor.type)->name);
    return text;
}

}  // namespace

std::vector<Combination> type_combinations(const ascend_c::Definition& definition, const Wishes& wishes) {
    std::vector<Combination> all = listed_combinations(definition, wishes);
    std::erase_if(all, [](const Combination& one) {
        return one.empty() || std::ranges::any_of(one, [](const CallTensor& tensor) {
                   return element_type(tensor.type) == nullptr;
               });
    });
    if (all.empty()) throw std::runtime_error("unsupported: the operator takes no types that a2a3 has");
    std::vector<Combination> wanted;
    std::ranges::copy_if(all, std::back_inserter(wanted), [&](const Combination& one) {
        return std::ranges::equal(one, wishes.tensors,
                                  [](const CallTensor& tensor, const Wishes::Tensor& wish) {
                                      return tensor.type == wish.type.value_or(tensor.type);
                                  });
    });
    if (wanted.empty()) {
        std::string choices;
        for (const Combination& one : all)
            choices += fmt::format("{}({})", choices.empty() ? "" : ", ", types_in(one));
        throw std::runtime_error(
            "the operator does not take the given types together; its tensors, in order, take " + choices);
    }
    // Blocked formats need shapes of their own. A type that has not led yet goes before one that has.
    std::map<int, int> led;
    std::vector<std::tuple<bool, int, bool, size_t>> order;
    for (size_t i = 0; i < wanted.size(); ++i) {
        const auto is_blocked = [](const CallTensor& tensor) {
            return tensor.format == ge::FORMAT_FRACTAL_NZ || tensor.format == ge::FORMAT_NC1HWC0;
        };
        const int first = wanted[i].front().type;
        order.emplace_back(std::ranges::any_of(wanted[i], is_blocked), led[first]++,
                           first != ge::DT_FLOAT && first != ge::DT_FLOAT16 && first != ge::DT_BF16, i);
    }
    std::ranges::sort(order);
    all.clear();
    for (const auto& place : order) all.push_back(wanted[std::get<3>(place)]);
    return all;
}

}  // namespace aicsim::sim
