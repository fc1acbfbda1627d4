// The figures of a chip that decide time and nothing else. All are in cycles unless their name says
// otherwise.
#pragma once

#include <array>

#include "isa/work.hpp"

namespace aicsim::models {

inline constexpr size_t kVectorOpCount = isa::index_of(isa::VectorOp::Merge) + 1;

enum class Route : uint8_t {
    GmToUb,
    GmToL1,
    GmToL1Converting,
    GmToL0,
    UbToGm,
    L1ToGm,
    L0CToGm,
    GmToGm,
    L1ToL0A,
    L1ToL0B,
    L1ToBias,
    L1ToScaling,
    L1ToMxScale,
    L0CToL1,
    L0CToUb,
    UbToL1,
    UbToUb,
    Fill,
};
inline constexpr size_t kRouteCount = isa::index_of(Route::Fill) + 1;

struct Costs {
    struct Launch {
        double overhead = 0;
        double per_core = 0;     // cores start one after another
        double per_cluster = 0;  // that every core's start-up takes longer for each cluster after the first
        double block_switch = 0;
        double block_interval = 0;  // between the starts of further blocks on the chip, for a cluster's cores

        // When the core that is number `place` among those of its kind can start. Cores that start together
        // fetch the same code and arguments, and hold each other up.
        [[nodiscard]] double first_cycle(int clusters, int place) const {
            return overhead + per_cluster * (clusters - 1) + per_core * place;
        }
    } launch;

    struct Scalar {
        double issue = 0;  // of one machine instruction to another pipe
        double sync_issue = 0;
        double operation = 0;
        double access = 0;
        uint64_t cache_bytes = 0;
        double cache_miss = 0;
        double cache_flush = 0;
    } scalar;

    struct Sync {
        double flag = 0;
        double barrier = 0;
        double barrier_all = 0;  // PIPE_ALL, which is never quicker than `barrier`
        double cross_core = 0;
        double cross_core_interval = 0;  // between any two such signals on the chip
    } sync;

    struct VectorOp {
        double repeat_16bit = 0;  // also for narrower types
        double repeat_32bit = 0;
        double setup = 0;  // holds the pipe, for each machine instruction
        double drain = 0;  // overlaps the next instruction
    };
    struct Vector {
        double issue_minimum = 0;
        uint64_t bank_groups = 0;
        // The rates are those of two sources in the same bank groups, which is how they were measured.
        double bank_conflict_slowdown = 0;
        std::array<VectorOp, kVectorOpCount> ops{};
    } vector;

    struct Cube {
        double setup = 0;
        double drain = 0;
        double macs_4bit = 0, macs_8bit = 0, macs_16bit = 0, macs_32bit = 0;  // per cycle
    } cube;

    struct Transfer {
        double bytes_per_cycle = 0;
        double setup = 0;
        double drain = 0;
        double minimum = 0;  // from start to completion
    };
    std::array<Transfer, kRouteCount> transfers{};
    double img2col_drain = 0;  // in place of the route's

    struct Memory {
        uint64_t l2_bytes = 0;
        uint64_t line_bytes = 0;
        uint64_t fill_bytes = 0;  // a miss brings a line in by parts of this size
        bool l2_starts_warm = false;
        bool reads_bypass_l2 = false;
        double l2_gb_per_s = 0;
        double hbm_gb_per_s = 0;
        double hbm_write_gb_per_s = 0;
        // Until a store's last bytes are acknowledged, which stores that follow each other do not show.
        double store_latency = 0, fixpipe_latency = 0;
        double hbm_latency = 0;   // that a miss adds
        double same_address = 0;  // that HBM loses on a request for bytes which it has just been asked for
        double issue_minimum = 0;
        double burst = 0;            // for each run of bytes after the first that is not whole parts
        double unaligned_bytes = 0;  // that HBM moves in vain for an unaligned burst
        // The shortest interval between a core's requests that miss L2.
        double vector_miss = 0, cube_miss = 0;
        double l1_conflict = 0;  // the share of its speed that a load loses while MTE1 reads its bank of L1
    } memory;

    // How far devices have been from the model, where no assumed figure matters.
    struct Accuracy {
        double faster = 0, slower = 0;  // as shares of the predicted time
        double cold_start = 0;          // that a launch may take on top
    } accuracy;
};

}  // namespace aicsim::models
