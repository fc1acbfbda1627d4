// The integers that tasks read from GM: tables of lengths, offsets and indices, and tiling structs.
#pragma once

#include <map>

#include "models/execution/observer.hpp"
#include "models/global_memory.hpp"
#include "sim/result.hpp"

namespace aicsim::sim {

class InputLog : public models::Observer {
public:
    explicit InputLog(const models::GlobalMemory& gm) : gm_(gm) {}

    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::ToGm};
    }
    void on_step(const models::Step& step) override;

    // Adds what `--arg` needs to make a buffer like the one at which the task's pointer `name` points.
    void describe(models::TaskId task, const std::string& name, uint64_t address,
                  std::optional<isa::Type> type, Arguments& arguments) const;
    // Of a 64-bit integer, which may be an address.
    [[nodiscard]] std::string text_of(uint64_t word) const;

private:
    struct Value {
        isa::Type type;
        int64_t number;
    };
    struct Table {
        std::map<uint64_t, Value> values;  // by address, as they were before the task wrote there
        bool is_read = false, is_too_long = false;
        uint64_t written_begin = UINT64_MAX, written_end = 0;
        bool began_as_zero = false;  // where it was first written
    };

    static void note_read(const isa::Access& access, Table& table);

    const models::GlobalMemory& gm_;
    std::map<std::pair<models::TaskId, const models::Buffer*>, Table> tables_;
};

}  // namespace aicsim::sim
