// What a run has left in GM, to compare with another run of the same inputs.
#pragma once

#include "models/byte_set.hpp"
#include "models/execution/observer.hpp"
#include "models/global_memory.hpp"
#include "sim/result.hpp"

namespace aicsim::sim {

class Outputs : public models::Observer {
public:
    struct Change {
        RaceWitness witness;
        uint64_t bytes_to_save = 0;  // zero if the buffer's size is known, or cannot be given
    };

    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::ToGm};
    }
    void on_step(const models::Step& step) override;

    // Each at the end of a run: of the one that was observed, and of another.
    void keep(const models::GlobalMemory& gm);
    [[nodiscard]] Change compare(const models::GlobalMemory& gm) const;

private:
    struct Kept {
        uint64_t address;
        std::vector<std::byte> bytes;
    };

    [[nodiscard]] isa::Type type_at(uint64_t address, const models::Buffer& buffer) const;

    models::ByteSet written_, read_back_, touched_;
    std::vector<std::pair<isa::Region, isa::Type>> types_;  // of the first stores of each site
    std::map<isa::SiteId, int> stores_;
    std::vector<Kept> kept_;
};

}  // namespace aicsim::sim
