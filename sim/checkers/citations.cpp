#include "sim/checkers/citations.hpp"

#include <fmt/format.h>

#include "models/execution/flags.hpp"

namespace aicsim::sim {

Location Citations::at(const Mention& instruction, std::string label) const {
    Location location = sources_.locate(instruction.site, instruction.mnemonic);
    location.label = std::move(label);
    return location;
}

std::string Citations::instruction(const Mention& instruction) {
    const bool plain_pointer = instruction.mnemonic == "load" || instruction.mnemonic == "store";
    return plain_pointer ? fmt::format("a scalar {}", instruction.mnemonic)
                         : fmt::format("`{}`", instruction.mnemonic);
}

std::string Citations::operand(const Mention& instruction, int operand, const isa::Region& region) const {
    if (region.space() == isa::Space::Gm) {
        const models::Buffer* buffer = gm_.owner(region.begin());
        return buffer != nullptr ? fmt::format("`{}`", buffer->name) : "GM";
    }
    const std::string written =
        operand < 0 ? "" : sources_.operand_name(instruction.site, instruction.mnemonic, operand);
    return written.empty() ? std::string(name(region.space())) : fmt::format("`{}`", written);
}

std::string Citations::with_operands(const Mention& instruction, std::string_view text) const {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '$' || i + 1 == text.size() || text[i + 1] < '0' || text[i + 1] > '9') {
            result += text[i];
            continue;
        }
        const bool quoted = i > 0 && text[i - 1] == '`';
        const int operand = text[++i] - '0';
        const std::string written = sources_.operand_name(instruction.site, instruction.mnemonic, operand);
        if (written.empty()) {
            result += fmt::format("operand {}", operand + 1);
        } else {
            result += quoted ? written : fmt::format("`{}`", written);
        }
    }
    return result;
}

std::string Citations::bytes(const isa::Region& region) const {
    std::string memory(name(region.space()));
    uint64_t origin = 0;
    if (region.space() == isa::Space::Gm) {
        const models::Buffer* buffer = gm_.owner(region.begin());
        if (buffer == nullptr) return "GM outside every buffer";
        memory = fmt::format("GM `{}`", buffer->name);
        origin = buffer->address;
    }
    const auto offset = [origin](uint64_t address) { return static_cast<int64_t>(address - origin); };
    const int64_t begin = offset(region.begin());
    std::string text = fmt::format(
        "{} [{:#x}, {:#x})", memory, begin,
        region.dimensions().empty() ? offset(region.begin() + region.run_bytes()) : offset(region.end()));
    if (region.run_count() > 1)
        text += fmt::format(" in {} runs of {} bytes", region.run_count(), region.run_bytes());
    return text;
}

std::string Citations::access(isa::Pipe pipe, bool writes, const isa::Region& region) const {
    return fmt::format("{} {} {}", name(pipe), writes ? "writes" : "reads", bytes(region));
}

std::string Citations::flag(const isa::Instruction& instruction) {
    return flag(models::flag_of(instruction));
}

std::string Citations::flag(size_t number) {
    const size_t pair = number / isa::kEventIds;
    return fmt::format("EVENT_ID{} from {} to {}", number % isa::kEventIds,
                       name(static_cast<isa::Pipe>(pair / isa::kPipeCount)),
                       name(static_cast<isa::Pipe>(pair % isa::kPipeCount)));
}

}  // namespace aicsim::sim
