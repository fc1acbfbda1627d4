#include "sim/operators/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/compile/files.hpp"
#include "sim/launch/inputs.hpp"
#include "sim/launch/kernel.hpp"
#include "sim/launch/operator_case.hpp"
#include "sim/operators/build_settings.hpp"
#include "sim/operators/generated_code.hpp"
#include "sim/operators/host_code.hpp"
#include "sim/operators/operator_files.hpp"
#include "sim/operators/wishes.hpp"

namespace aicsim::sim {
namespace {

uint64_t elements_of(const CallTensor& tensor) {
    return std::accumulate(tensor.shape.begin(), tensor.shape.end(), uint64_t{1}, std::multiplies());
}

// The offset of the pointers, the rank with the count of tensors above it, the shape, and the one pointer.
void describe_list(const std::string& slot, const CallTensor& tensor, Arguments& arguments) {
    std::vector<uint64_t> words{0, tensor.shape.size() | uint64_t{1} << 32U};
    words.insert(words.end(), tensor.shape.begin(), tensor.shape.end());
    if (tensor.shape.empty()) words.push_back(UINT32_MAX);
    words.front() = words.size() * sizeof(uint64_t);
    for (size_t i = 0; i <= words.size(); ++i)
        arguments.emplace_back(fmt::format("{}.uint64@{}", slot, i * sizeof(uint64_t)),
                               i < words.size() ? std::to_string(words[i]) : std::string(kInventedAddress));
}

// An invented shape need not fit the others, so only a given one bounds its buffer. Frameworks allocate whole
// blocks and one more, and kernels count on that.
Arguments buffers_of(const TiledCall& call, size_t slots) {
    const bool are_all_given = std::ranges::none_of(call.tensors, &CallTensor::is_input_of_invented_shape);
    Arguments arguments;
    for (size_t i = 0; i < std::min(slots, call.tensors.size()); ++i) {
        const CallTensor& tensor = call.tensors[i];
        const auto bytes = static_cast<uint64_t>(ge::GetSizeInBytes(static_cast<int64_t>(elements_of(tensor)),
                                                                    static_cast<ge::DataType>(tensor.type)));
        if (!tensor.is_present) {
            arguments.emplace_back(std::to_string(i), kNullPointer);
        } else if (tensor.is_list) {
            describe_list(std::to_string(i), tensor, arguments);
        } else if (are_all_given && tensor.is_shape_given) {
            arguments.emplace_back(
                fmt::format("{}.bytes", i),
                std::to_string(isa::round_up<uint64_t>(bytes, isa::kBlockBytes) + isa::kBlockBytes));
        }
    }
    return arguments;
}

Arguments choice_of(const TiledCall& call) {
    Arguments choice;
    for (const CallTensor& tensor : call.tensors) {
        if (!tensor.is_present) {
            choice.emplace_back(tensor.name, kNullPointer);
            continue;
        }
        if (&tensor == &call.tensors.front() || tensor.type != call.tensors.front().type)
            choice.emplace_back(tensor.name + ".dtype", element_type(tensor.type)->name);
        if (call.is_tiled &&
            (!tensor.is_output || tensor.is_shape_given || tensor.shape != call.tensors.front().shape))
            choice.emplace_back(tensor.name + ".shape",
                                tensor.shape.empty() ? "[]" : fmt::to_string(fmt::join(tensor.shape, ",")));
    }
    choice.insert(choice.end(), call.attributes.begin(), call.attributes.end());
    return choice;
}

class CaseMaker {
public:
    CaseMaker(const Settings& settings, const SourceTree& tree, HostAnswer host)
        : settings_(settings), tree_(tree), host_(std::move(host)), written_keys_(written_keys(tree)) {
        host_.taken.emplace_back(kTilingKeyName);
        if (host_.calls.empty()) host_.calls.emplace_back();
    }

    [[nodiscard]] std::vector<Settings> all(size_t most) const {
        std::vector<Settings> cases;
        if (host_.calls.front().is_tiled) {
            for (const TiledCall& call : host_.calls) cases.push_back(make(call, call.key));
            return cases;
        }
        std::vector<uint64_t> keys = written_keys_;
        for (const auto& [name, value] : settings_.args) {
            if (name != kTilingKeyName) continue;
            const auto key = whole_number<uint64_t>(value);
            if (!key)
                throw std::runtime_error(
                    fmt::format("argument `{}` takes a whole number, not `{}`", name, value));
            keys = {*key};
        }
        for (size_t i = 0; i < std::clamp<size_t>(keys.size(), 1, most); ++i)
            cases.push_back(make(host_.calls.front(), keys.empty() ? std::nullopt : std::optional(keys[i])));
        return cases;
    }

private:
    // Whole numbers are taken for indices unless they are all that the operator works on.
    [[nodiscard]] bool invents_addresses(const TiledCall& call, const CallTensor& tensor) const {
        const bool holds_indices = (tensor.type == ge::DT_INT32 || tensor.type == ge::DT_INT64) &&
                                   std::ranges::any_of(call.tensors, [&](const CallTensor& other) {
                                       return !other.is_output && other.type != tensor.type;
                                   });
        const auto gives_it = [&](const auto& argument) {
            return argument.first == tensor.name || argument.first == tensor.name + ".step";
        };
        return !tensor.is_output && (holds_indices || !tensor.is_present) &&
               std::ranges::none_of(settings_.args, gives_it);
    }

    [[nodiscard]] Settings make(const TiledCall& call, std::optional<uint64_t> key) const {
        OperatorCase one{.build = generate_build(tree_, host_, call, key),
                         .choice = choice_of(call),
                         .key = key.value_or(0),
                         .written_keys = written_keys_,
                         .loose_argument = call.loose_argument};
        one.origin = call.is_tiled ? "from the tiling function" : "invented, because " + host_.refusal;
        if (call.is_tiled)
            one.tiling.emplace(reinterpret_cast<const std::byte*>(call.tiling.data()),
                               reinterpret_cast<const std::byte*>(call.tiling.data()) + call.tiling.size());
        if (!call.is_tiled && key) one.choice.emplace_back(kTilingKeyName, std::to_string(*key));
        for (const CallTensor& tensor : call.tensors) {
            one.element_types.push_back(tensor.is_list ? isa::Type::U64 : element_type(tensor.type)->type);
            one.elements = std::max(one.elements, elements_of(tensor));
            if (tensor.is_input_of_invented_shape()) one.invented_shape = tensor.name;
            if (one.invented_addresses.empty() && invents_addresses(call, tensor))
                one.invented_addresses = tensor.name;
        }
        Settings settings = settings_;
        if (call.is_tiled && !settings.blocks) settings.blocks = call.blocks;
        std::erase_if(settings.args, [&](const auto& argument) {
            return std::ranges::count(host_.taken, argument.first) > 0;
        });
        const Arguments buffers = buffers_of(call, std::max<size_t>(entry_parameters(tree_).size(), 2) - 2);
        settings.args.insert(settings.args.begin(), buffers.begin(), buffers.end());
        // The command that shows a finding makes this case again.
        Settings typed = settings.command_line ? *settings.command_line : settings_;
        for (const auto& argument : one.choice) {
            if (std::ranges::count(typed.args, argument.first, &Arguments::value_type::first) == 0)
                typed.args.push_back(argument);
        }
        settings.command_line = std::make_shared<Settings>(std::move(typed));
        settings.operator_case = std::make_shared<OperatorCase>(std::move(one));
        return settings;
    }

    const Settings& settings_;
    const SourceTree& tree_;
    HostAnswer host_;
    std::vector<uint64_t> written_keys_;
};

}  // namespace

std::vector<Settings> cases_of(Settings settings, size_t most) {
    // Without the library there is no need to read the kernel twice.
    if (settings.operator_case || AscendCLibrary::find(settings.ascend_c) == nullptr)
        return {std::move(settings)};
    const SourceTree tree = read_source_tree(request_for(settings, settings.file), Pass::Either);
    if (tree.ascend_c == nullptr || !(tree.mentions("__global__") || tree.mentions("kernel_entry")))
        return {std::move(settings)};
    read_build_settings(settings);
    Words files;
    for (const SourceFile& file : tree.files) files.push_back(file.path);
    const bool launches_itself = tree.mentions("<<<"), needs_build = uses_generated_code(tree);
    const Words sources = launches_itself && !needs_build ? Words{} : host_sources_of(settings.file, files);
    if (sources.empty() && (launches_itself || !needs_build)) return {std::move(settings)};
    HostAnswer host = sources.empty()
                          ? HostAnswer{.refusal = "no op_host beside the kernel defines the operator"}
                          : ask_host_code(settings, sources, entry_parameters(tree), most);
    return CaseMaker(settings, tree, std::move(host)).all(most);
}

}  // namespace aicsim::sim
