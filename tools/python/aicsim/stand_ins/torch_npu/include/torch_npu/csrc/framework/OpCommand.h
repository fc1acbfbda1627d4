// torch_npu queues an extension's launch for a thread of its own. Here it runs at once.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "torch_npu/csrc/core/npu/NPUStream.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace at_npu::native {

class OpCommand {
public:
    static void RunOpApi(const std::string& name, const std::function<int()>& launch, bool waits = false) {
        const int status = launch();
        TORCH_CHECK(status == 0, name, " failed with error code ", status);
        if (waits) c10_npu::getCurrentNPUStream().synchronize();
    }

    OpCommand& Name(std::string name) {
        name_ = std::move(name);
        return *this;
    }
    OpCommand& SetCustomHandler(std::function<int()> launch) {
        launch_ = std::move(launch);
        return *this;
    }
    void Run() const { RunOpApi(name_, launch_); }

private:
    std::string name_;
    std::function<int()> launch_;
};

}  // namespace at_npu::native
// NOLINTEND(readability-identifier-naming)
