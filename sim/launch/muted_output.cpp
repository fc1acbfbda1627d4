#include "sim/launch/muted_output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace aicsim::sim {
namespace {

constexpr std::array kMutedStreams{STDOUT_FILENO, STDERR_FILENO};

}  // namespace

MutedOutput::MutedOutput() {
    std::fflush(stdout);
    const int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    for (size_t i = 0; i < saved_.size(); ++i) {
        saved_.at(i) = fcntl(kMutedStreams.at(i), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        dup2(sink, kMutedStreams.at(i));
    }
    close(sink);
}

MutedOutput::~MutedOutput() {
    std::fflush(stdout);
    for (size_t i = 0; i < saved_.size(); ++i) {
        dup2(saved_.at(i), kMutedStreams.at(i));
        close(saved_.at(i));
    }
}

}  // namespace aicsim::sim
