// What GM held before a run wrote it, so that a kernel which has to wait for another can start again later.
#pragma once

#include "models/byte_set.hpp"
#include "models/execution/observer.hpp"

namespace aicsim::runtime {

class UndoLog : public models::Observer {
public:
    [[nodiscard]] models::Interest interest() const override {
        return {.accesses = models::Interest::Accesses::WritesToGm};
    }

    void on_step(const models::Step& step) override {
        for (const isa::Access& access : step.instruction.accesses) {
            const isa::Region& region = access.region;
            if (!step.skipped && access.writes() && region.space() == isa::Space::Gm)
                save(region.begin(), region.end());
        }
    }

    void restore() const {
        for (const auto& [place, bytes] : copies_) std::ranges::copy(bytes, place);
    }

private:
    void save(uint64_t begin, uint64_t end) {
        for (uint64_t at = begin, bytes = 0; at < end; at += bytes) {
            bytes = saved_.alike(at, end - at);
            if (saved_.has_any(at, 1)) continue;
            auto* place = reinterpret_cast<std::byte*>(at);
            copies_.emplace_back(place, std::vector(place, place + bytes));
        }
        saved_.add(begin, end - begin);
    }

    models::ByteSet saved_;
    std::vector<std::pair<std::byte*, std::vector<std::byte>>> copies_;
};

}  // namespace aicsim::runtime
