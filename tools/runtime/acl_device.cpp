// ACL: starting up, errors, and questions about the device.
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "isa/numbers/values.hpp"
#include "models/costs.hpp"
#include "runtime/rt.h"
#include "tools/runtime/acl_call.hpp"

namespace aicsim::runtime {
namespace {

constexpr uint32_t kControlBytes = 4096;
// Only the host's own memory limits what can be allocated.
constexpr int64_t kNominalMemoryBytes = int64_t{64} << 30;

thread_local std::string recent_error;
thread_local aclError last_error = ACL_SUCCESS;
thread_local int32_t current_device = 0;
thread_local aclrtContext current_context = nullptr;
bool is_initialised = false;

// Scripts choose a free card by its number. Any number means the one simulated device.
void select_device(int32_t number) {
    if (number < 0) throw Failure(ACL_ERROR_RT_INVALID_DEVICEID, fmt::format("{} is no device", number));
    current_device = number;
}

int cube_cores(Device& device) {
    return device.chip(program_arch()).target.clusters;
}

int64_t figure_of(Device& device, aclrtDevAttr attribute) {
    switch (attribute) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM:
            return cube_cores(device);
        case ACL_DEV_ATTR_VECTOR_CORE_NUM:
            return int64_t{2} * cube_cores(device);
        case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
            return kNominalMemoryBytes;
        case ACL_DEV_ATTR_L2_CACHE_SIZE:
            return static_cast<int64_t>(device.chip(program_arch()).costs->memory.l2_bytes);
    }
    throw Failure(ACL_ERROR_INVALID_PARAM,
                  "only the numbers of cores and the sizes of memory and L2 are modelled");
}

}  // namespace

aclError acl_call(const char* function, const std::function<void(Device&)>& work) {
    Device& device = Device::instance();
    const std::lock_guard lock(simulator_mutex());
    try {
        work(device);
        return ACL_SUCCESS;
    } catch (const Failure& failure) {
        recent_error = fmt::format("{}: {}", function, failure.what());
        fmt::print(stderr, "aicsim: {} (error {})\n", recent_error, failure.code);
        return last_error = failure.code;
    } catch (const std::exception& error) {
        give_up(fmt::format("{}: {}", function, error.what()));
    }
}

void require(bool condition, const std::string& message) {
    if (!condition) throw Failure(ACL_ERROR_INVALID_PARAM, message);
}

extern "C" {

aclError aclInit(const char* /*configuration*/) {
    return acl_call(__func__, [](Device&) {
        if (std::exchange(is_initialised, true))
            throw Failure(ACL_ERROR_REPEAT_INITIALIZE,
                          "it has been called before, with no aclFinalize since");
    });
}

aclError aclFinalize() {
    return acl_call(__func__, [](Device&) { is_initialised = false; });
}

const char* aclGetRecentErrMsg() {
    thread_local std::string taken;
    taken = std::exchange(recent_error, {});
    return taken.empty() ? nullptr : taken.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
    return std::exchange(last_error, ACL_SUCCESS);
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) {
    return last_error;
}

const char* aclrtGetSocName() {
    thread_local std::string name;
    acl_call(__func__, [](Device& device) { name = "Ascend" + device.chip(program_arch()).name; });
    return name.c_str();
}

float aclFloat16ToFloat(aclFloat16 value) {
    return static_cast<float>(isa::decode_number(isa::Type::F16, value));
}

aclFloat16 aclFloatToFloat16(float value) {
    return isa::convert_value(isa::Type::F16, isa::Type::F32, std::bit_cast<uint32_t>(value));
}

aclError aclrtSetDevice(int32_t device) {
    return acl_call(__func__, [&](Device&) { select_device(device); });
}

aclError aclrtResetDevice(int32_t device) {
    return acl_call(__func__, [&](Device&) { select_device(device); });
}

aclError aclrtGetDevice(int32_t* device) {
    return acl_call(__func__, [&](Device&) { output(device) = current_device; });
}

aclError aclrtGetDeviceCount(uint32_t* count) {
    return acl_call(__func__, [&](Device&) { output(count) = 1; });
}

aclError aclrtGetDeviceInfo(uint32_t /*device*/, aclrtDevAttr attribute, int64_t* value) {
    return acl_call(__func__, [&](Device& simulated) { output(value) = figure_of(simulated, attribute); });
}

aclError aclrtGetRunMode(aclrtRunMode* mode) {
    return acl_call(__func__, [&](Device&) { output(mode) = ACL_HOST; });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
    return acl_call(__func__, [&](Device& simulated) {
        select_device(device);
        output(context) = current_context = simulated.new_handle();
    });
}

aclError aclrtDestroyContext(aclrtContext context) {
    return acl_call(__func__, [&](Device&) { require(context != nullptr, "the context is null"); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    return acl_call(__func__, [&](Device&) {
        require(context != nullptr, "the context is null");
        current_context = context;
    });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
    return acl_call(__func__, [&](Device& device) {
        static void* const usual = device.new_handle();
        output(context) = current_context != nullptr ? current_context : usual;
    });
}

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes) {
    return acl_call(__func__, [&](Device& device) {
        if (!isa::architecture_of(program_arch()).has_ffts_address)
            throw Failure(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "the target has no such address");
        static const uint64_t control = device.gm.allocate("ffts", kControlBytes).address;
        output(address) = control;
        output(bytes) = kControlBytes;
    });
}

rtError_t rtSetDevice(int32_t device) {
    return aclrtSetDevice(device);
}

rtError_t rtGetAiCoreCount(uint32_t* count) {
    return acl_call(__func__, [&](Device& device) { output(count) = cube_cores(device); });
}

}  // extern "C"

}  // namespace aicsim::runtime
