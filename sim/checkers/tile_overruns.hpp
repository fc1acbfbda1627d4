// Tiles that do not fit their memory are one fault of the layout, however many instructions use them.
#pragma once

#include "sim/checkers/checker.hpp"

namespace aicsim::sim {

class TileOverruns {
public:
    explicit TileOverruns(CheckContext& context) : context_(context) {}

    // Of an access that is out of bounds. False unless that comes of where its tile was placed.
    bool take(const models::Step& step, const isa::Access& access);
    void report();

private:
    struct Overrun {
        TileTable::Id tile;
        Mention instruction;
        isa::Pipe pipe;
        isa::Access access;
    };
    struct Memory {
        std::vector<Overrun> overruns;  // the first of each tile
        std::string core;
        models::TaskId task{};
        uint64_t count = 0;
    };

    void describe(isa::Space space, const Memory& memory, Finding& finding) const;
    [[nodiscard]] std::string layout_of(const TileTable& table, isa::Space space, uint64_t& total) const;

    CheckContext& context_;
    std::map<std::pair<uint32_t, isa::Space>, Memory> memories_;  // by the tasks' code
};

}  // namespace aicsim::sim
