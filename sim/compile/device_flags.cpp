#include "sim/compile/device_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/chip.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

struct Switch {
    std::string_view name;  // without its dashes
    bool when;              // it is on, or else off
    std::string_view macro;
    bool models::Build::*trait;
};

constexpr std::array<Switch, 7> kSwitches{{
    {"cce-no-dcache-flush", true, "AICSIM_NO_DCACHE_FLUSH", &models::Build::discards_scalar_cache},
    {"cce-aicore-dcci-before-kernel-end", false, "AICSIM_NO_DCACHE_FLUSH",
     &models::Build::discards_scalar_cache},
    {"cce-aicore-dcci-insert-for-scalar", true, "AICSIM_DCCI_FOR_SCALAR", &models::Build::inserts_dcci},
    {"cce-disable-vf-stack-reserved-ubuf", true, "AICSIM_NO_VF_STACK_UB", &models::Build::frees_vector_stack},
    {"cce-disable-asc-reserved-ubuf", true, "AICSIM_NO_ASC_RESERVED_UB", &models::Build::frees_api_scratch},
    {"cce-pto-auto-enable", true, "__PTO_AUTO__", nullptr},
    {"cce-enable-pto-passes", true, "__PTO_AUTO__", nullptr},
}};

bool changes_no_result(std::string_view name) {
    return is_one_of(name, {"cce-fatobj-link",
                            "cce-aicore-only",
                            "cce-host-only",
                            "cce-aicore-lang",
                            "asc-aicore-lang",
                            "cce-pto-enable",
                            "cce-enable-print",
                            "cce-auto-sync-log",
                            "cce-mask-opt",
                            "cce-aicore-mask-opt",
                            "cce-long-call",
                            "cce-aicore-long-call",
                            "cce-long-scbz",
                            "cce-res-usage",
                            "cce-debug-mode",
                            "cce-enable-sanitizer",
                            "cce-disable-kernel-global-attr-check",
                            "cce-ignore-always-inline",
                            "cce-simd-vf-fusion",
                            "cce-aicore-enable-tl",
                            "cce-aicore-stack-size",
                            "cce-aicore-function-stack-size",
                            "cce-dyn-kernel-stack-size",
                            "cce-aicore-addr-transform",
                            "cce-aicore-record-overflow",
                            "cce-aicore-jump-expand",
                            "cce-aicore-or-combine",
                            "cce-aicore-fp-ceiling",
                            "cce-aicore-vec-misched",
                            "cce-aicore-auto-nop-insert",
                            "cce-block-local-relocate",
                            "cce-vf-aa-between-iters"});
}

bool is_device_flag(std::string_view word) {
    return std::ranges::any_of(
        std::array{"--cce-", "--npu-", "--asc-", "-Xhost-", "-Xaicore-", "-mllvm", "--enable-simt"},
        [&](const char* beginning) { return word.starts_with(beginning); });
}

}  // namespace

bool DeviceFlags::read(const Words& words, size_t& at) {
    const std::string& word = words[at];
    if (!is_device_flag(word)) return false;
    ++at;
    const std::string name = word.substr(0, word.find('='));
    const auto value = [&] {
        if (name != word) return word.substr(name.size() + 1);
        if (at == words.size()) throw std::runtime_error(word + " needs a value");
        return words[at++];
    };
    if (is_one_of(name, {"--cce-aicore-arch", "--npu-arch"})) {
        read_architecture(name, value());
    } else if (is_one_of(name, {"--npu-soc", "--cce-soc-version"})) {
        read_chip(name, value());
    } else if (name == "--cce-soc-core-type") {
        read_core(name, value());
    } else if (name == "--enable-simt") {
        throw std::runtime_error("unsupported: SIMT code (--enable-simt) is not modelled");
    } else if (!name.starts_with("-X")) {
        read_switch(name == "-mllvm" ? value() : word);
    }
    // The architecture goes before the chip.
    if (arch != arch_of_chip_) chip.clear();
    return true;
}

void DeviceFlags::read_architecture(std::string_view option, const std::string& value) {
    arch_flag = fmt::format("{}={}", option, value);
    const bool is_vector = value.ends_with("-vec");
    const bool is_cube = value.ends_with("-cube");
    const std::string target = is_vector || is_cube ? value.substr(0, value.rfind('-')) : value;
    const auto* found = std::ranges::find_if(isa::kArchs, [&](isa::Arch one) {
        return !target.empty() && std::ranges::count(isa::architecture_of(one).compiler_names, target) > 0;
    });
    if (found == isa::kArchs.end()) {
        throw std::runtime_error(arch_flag +
                                 " is no target that aicsim models; there are dav-c220 and dav-2201 "
                                 "(a2a3), and dav-c310, dav-3101 and dav-3510 (a5)");
    }
    arch = *found;
    core = is_vector ? isa::LaunchKind::Vector : is_cube ? isa::LaunchKind::Cube : isa::LaunchKind::Mixed;
}

void DeviceFlags::read_chip(std::string_view option, const std::string& value) {
    const auto in_capitals = [](std::string text) {
        std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
        return text;
    };
    Words known;
    for (const isa::Arch target : isa::kArchs) {
        for (const std::string& part : models::part_names(target)) {
            known.push_back("Ascend" + part);
            if (in_capitals(known.back()) != in_capitals(value)) continue;
            chip = part;
            arch_of_chip_ = target;
            if (arch) return;
            arch = target;
            arch_flag = fmt::format("{}={}", option, value);
            return;
        }
    }
    throw std::runtime_error(fmt::format("{}={} is no chip that aicsim models; there are {}", option, value,
                                         fmt::join(known, ", ")));
}

void DeviceFlags::read_core(std::string_view option, const std::string& value) {
    if (!is_one_of(value, {"VecCore", "CubeCore", "AICore"}))
        throw std::runtime_error(fmt::format("{} takes VecCore, CubeCore or AICore, not {}", option, value));
    core = value == "VecCore"    ? isa::LaunchKind::Vector
           : value == "CubeCore" ? isa::LaunchKind::Cube
                                 : isa::LaunchKind::Mixed;
}

void DeviceFlags::read_switch(const std::string& word) {
    const size_t start = std::min(word.find_first_not_of('-'), word.size());
    const size_t equals = word.find('=');
    const std::string name = word.substr(start, equals - start);
    const bool is_on =
        equals == std::string::npos || !is_one_of(word.substr(equals + 1), {"false", "off", "0"});
    if (name == "cce-auto-sync") {
        auto_sync = is_on;
    } else if (const auto* known = std::ranges::find(kSwitches, name, &Switch::name);
               known != kSwitches.end()) {
        std::erase(defines, known->macro);
        if (is_on == known->when) defines.emplace_back(known->macro);
    } else if (!changes_no_result(name) && (name.starts_with("cce-") || word.starts_with("--"))) {
        unknown.push_back(word);
    }
}

models::Build build_defined_by(const Words& defines) {
    models::Build build;
    for (const std::string& define : defines) {
        const auto* known = std::ranges::find(kSwitches, define.substr(0, define.find('=')), &Switch::macro);
        if (known != kSwitches.end() && known->trait != nullptr) build.*known->trait = true;
    }
    return build;
}

}  // namespace aicsim::sim
