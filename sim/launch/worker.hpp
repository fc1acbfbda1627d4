// A job in a process of its own, so that whatever a kernel does stays there.
#pragma once

#include <sys/types.h>
#include <map>

#include <functional>

#include "sim/launch/settings.hpp"

namespace aicsim::sim {

class Worker {
public:
    using Job = std::function<std::vector<KernelResult>()>;

    // If the job throws or dies, its answer is `blank` with the cause as the obstacle. Neither the worker nor
    // what it starts outlives this object or this process.
    Worker(const Job& job, KernelResult blank, const Limits& limits);
    // For a job whose answer is not a result.
    Worker(const std::function<std::string()>& job, const Limits& limits);
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    [[nodiscard]] int descriptor() const { return pipe_; }
    // Takes what has arrived, waiting if nothing has. False once the answer is whole.
    bool receive();
    // Waits for the answer.
    std::vector<KernelResult> finish();
    // Likewise. Empty if the job threw or died.
    std::string finish_with_text();

private:
    int reap();

    KernelResult blank_;
    Limits limits_;
    pid_t process_ = 0;
    int pipe_ = -1;
    std::string answer_;
};

// Waits until some have something to be received, and gives their keys.
std::vector<size_t> wait_for_news(const std::map<size_t, Worker>& workers);

// The job's answer in this process, or `blank` with what it threw.
std::vector<KernelResult> attempt(const Worker::Job& job, KernelResult blank);

}  // namespace aicsim::sim
