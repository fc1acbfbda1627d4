// pto-isa takes UB from 184 KiB up as scratch, though a tile may lie there too. Its intrinsics do not say
// which they mean, but scratch is written by one step of a call and read by another whose result goes below
// it.
#pragma once

#include <optional>

#include "models/execution/observer.hpp"
#include "sim/checkers/library_calls.hpp"

namespace aicsim::sim {

inline constexpr uint64_t kLibraryScratchStart = 184 * 1024;

class LibraryScratch {
public:
    explicit LibraryScratch(LibraryCalls& calls) : calls_(calls) {}

    // The bytes that this step shows to be scratch.
    std::optional<isa::Region> revealed_by(const models::Step& step);

private:
    struct Write {
        Mention instruction;
        isa::Region region;
    };

    LibraryCalls& calls_;
    std::map<isa::ActorId, Write> latest_;
};

}  // namespace aicsim::sim
