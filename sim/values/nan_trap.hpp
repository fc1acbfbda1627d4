// --trap nan: the first instruction that makes a NaN or an infinity, and the first that then stores one.
#pragma once

#include "models/execution/call_watcher.hpp"
#include "sim/checkers/checker.hpp"

namespace aicsim::sim {

class NanTrap : public models::CallWatcher {
public:
    explicit NanTrap(CheckContext& context) : context_(context) {}

    Wish on_call(const models::CoreView& core, std::string_view mnemonic, isa::SiteId site) override;
    void on_instruction(const models::CoreView& core, std::span<const abi::Operand> operands,
                        isa::Instruction& instruction) override;
    void finish();

private:
    // In the order in which one can lead to the next.
    enum class Oddity : uint8_t { None, Infinity, Nan };

    struct Sighting {
        Oddity oddity = Oddity::None;
        const isa::Access* access = nullptr;
        uint64_t address = 0;
    };
    struct Watched {
        Mention instruction;
        isa::Pipe pipe;
        std::vector<isa::Access> accesses;
        std::vector<isa::Tile> tiles;
        Oddity given = Oddity::None;  // by a scalar or as padding
        std::string core;
        models::TaskId task;
        uint64_t trip;
    };

    static Oddity oddity_of(isa::Type type, uint64_t bits);
    static Sighting worst_in(const Watched& watched, bool written, const isa::Memory& memory);
    void run(const Watched& watched, const std::function<void(const isa::Memory&)>& execute,
             const isa::Memory& memory);
    void report_origin(const Watched& watched, const Sighting& made);
    void report_store(const Watched& watched, const Sighting& stored);

    CheckContext& context_;
    std::map<std::pair<isa::ActorId, isa::SiteId>, uint64_t> trips_;
    Finding* finding_ = nullptr;
    bool is_stored_ = false;
};

}  // namespace aicsim::sim
