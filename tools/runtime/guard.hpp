// Running a kernel inside someone else's process.
#pragma once

#include <csignal>
#include <map>
#include <mutex>

#include "sim/result.hpp"

namespace aicsim::runtime {

// A process runs one launch at a time.
std::recursive_mutex& simulator_mutex();

// What kept the kernel from reaching its end; empty if nothing did.
std::string failure_of(const sim::KernelResult& result);

// Catches a kernel's crash or time-out, and gives the signals back afterwards.
class Guard {
public:
    explicit Guard(std::optional<double> seconds);
    ~Guard();
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

private:
    bool timed_;
    std::map<int, struct sigaction> handlers_;
    stack_t stack_{};
};

}  // namespace aicsim::runtime
