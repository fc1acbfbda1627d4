#include "sim/launch/comm_context.hpp"

#include <fmt/format.h>

#include "isa/include/simpler/platform_comm/comm_context.h"
#include "sim/launch/simpler.hpp"

namespace aicsim::sim {

const models::Buffer& allocate_comm_context(models::GlobalMemory& gm, int rank) {
    return gm.allocate(fmt::format("CommContext (rank {})", rank), sizeof(CommContext));
}

void fill_comm_context(models::GlobalMemory& gm, const models::Buffer& context, int rank,
                       std::span<const models::Buffer* const> windows) {
    auto& record = *reinterpret_cast<CommContext*>(context.address);
    record.workSpaceSize = simpler::kSdmaWorkspaceBytes;
    record.workSpace =
        gm.allocate(fmt::format("sdma_workspace (rank {})", rank), record.workSpaceSize).address;
    record.rankId = rank;
    record.rankNum = windows.size();
    record.winSize = *windows[rank]->size;
    for (size_t peer = 0; peer < windows.size(); ++peer)
        record.windowsIn[peer] = record.windowsOut[peer] = windows[peer]->address;
}

}  // namespace aicsim::sim
