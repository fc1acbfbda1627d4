// --show: the tiles of a line's instruction, after it has run.
#pragma once

#include "models/execution/call_watcher.hpp"
#include "models/target.hpp"
#include "sim/inspection.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

class TilePrinter : public models::CallWatcher {
public:
    // Throws std::runtime_error for a line that has no instruction.
    TilePrinter(const Inspection& inspection, const models::Target& target, SourceMap& sources);

    Wish on_call(const models::CoreView& core, std::string_view mnemonic, isa::SiteId site) override;
    void on_instruction(const models::CoreView& core, std::span<const abi::Operand> operands,
                        isa::Instruction& instruction) override;
    // Says what was not shown.
    void finish() const;

private:
    struct Shown {
        isa::Tile tile;
        std::string name;
    };

    void show(const std::string& heading, const std::string& stem, const std::vector<Shown>& tiles,
              const isa::Memory& memory);

    const Inspection& inspection_;
    const models::Target& target_;
    SourceMap& sources_;
    std::set<SourceLine> lines_;
    std::map<std::pair<std::string, SourceLine>, uint64_t> trips_;  // so far, by core
    uint64_t shown_ = 0;
};

}  // namespace aicsim::sim
