// The words in which findings name lines, operands, bytes and flags.
#pragma once

#include "models/global_memory.hpp"
#include "sim/history/mention.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

using isa::name;

class Citations {
public:
    Citations(SourceMap& sources, const models::GlobalMemory& gm) : sources_(sources), gm_(gm) {}

    [[nodiscard]] Location at(const Mention& instruction, std::string label) const;
    // "`TADD`", or "a scalar load".
    [[nodiscard]] static std::string instruction(const Mention& instruction);
    // "`total`" if the source names the operand, and otherwise the memory or buffer.
    [[nodiscard]] std::string operand(const Mention& instruction, int operand,
                                      const isa::Region& region) const;
    // As the user wrote it; empty if unknown.
    [[nodiscard]] std::string written_operand(const Mention& instruction, int operand) const {
        return sources_.operand_name(instruction.site, instruction.mnemonic, operand);
    }
    [[nodiscard]] ApiCall api_call(const Mention& instruction) const {
        return sources_.api_call_at(instruction.site);
    }
    // Replaces $0 to $9 with the names of the operands.
    [[nodiscard]] std::string with_operands(const Mention& instruction, std::string_view text) const;
    // "UB [0x0, 0x800)", or "GM `out` [0x40, 0x80)".
    [[nodiscard]] std::string bytes(const isa::Region& region) const;
    // "V reads UB [0x0, 0x800)".
    [[nodiscard]] std::string access(isa::Pipe pipe, bool writes, const isa::Region& region) const;
    // "EVENT_ID0 from MTE2 to V", for a SetFlag or WaitFlag.
    [[nodiscard]] static std::string flag(const isa::Instruction& instruction);
    [[nodiscard]] static std::string flag(size_t number);

private:
    SourceMap& sources_;
    const models::GlobalMemory& gm_;
};

}  // namespace aicsim::sim
