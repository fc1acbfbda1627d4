// Why a launch takes as long as it does.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace aicsim::sim {

struct Explanation {
    // `file` is empty for the launch itself and for S handing out instructions.
    struct PathLine {
        std::string file;
        int line = 0;
        std::string what;  // a mnemonic, "launch" or "issue"
        std::string core;  // AIC or AIV
        std::string pipe;
        uint64_t cycles = 0;
    };
    struct StallLine {
        std::string file;
        int line = 0;
        std::string core, pipe;
        std::string cause;    // flag, other-core, barrier or full-queue
        std::string awaited;  // the pipe that it waits for
        std::string signal_file;
        int signal_line = 0;
        uint64_t cycles = 0;       // the mean over the cores of its kind
        bool is_critical = false;  // the critical path passes through this wait
    };
    // The pipe that has the most work on any one core.
    struct Bound {
        std::string core, pipe;
        uint64_t cycles = 0;  // with start-up and drain overlapped
    };
    // Peaks are those of the whole chip.
    struct Rates {
        uint64_t gm_bytes = 0, hbm_bytes = 0, flops = 0;
        double gm_gb_per_s = 0, l2_peak_gb_per_s = 0;
        double hbm_gb_per_s = 0, hbm_peak_gb_per_s = 0;
        double l2_hit_ratio = 0;
        double tflops = 0, peak_tflops = 0;
    };
    // The cycles at which the cores of one kind finish.
    struct Balance {
        std::string core;
        int used = 0, available = 0;
        uint64_t first = 0, mean = 0, last = 0;
    };
    struct MemoryUse {
        std::string memory;
        uint64_t peak = 0, capacity = 0;
    };

    std::string verdict;
    std::vector<std::string> hints;
    Bound bound;
    std::vector<PathLine> critical_path;  // longest first; the cycles add up to the launch's
    std::vector<StallLine> stalls;        // longest first
    Rates rates;
    std::vector<Balance> balance;
    std::vector<MemoryUse> memories;
};

}  // namespace aicsim::sim
