// ACL: starting up, errors, and questions about the device.
#include <fmt/format.h>

#include <bit>
#include <utility>

#include "isa/numbers/values.hpp"
#include "runtime/rt.h"
#include "tools/runtime/acl_call.hpp"

namespace aicsim::runtime {
namespace {

constexpr uint32_t kControlBytes = 4096;

thread_local std::string recent_error;
thread_local int32_t current_device = 0;

// Scripts choose a free card by its number. Any number means the one simulated device.
void select_device(int32_t number) {
    if (number < 0) throw Failure(ACL_ERROR_RT_INVALID_DEVICEID, fmt::format("{} is no device", number));
    current_device = number;
}

int cube_cores(Device& device) {
    return device.chip(program_arch()).target.clusters;
}

void nothing(Device& /*device*/) {}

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
        return failure.code;
    } catch (const std::exception& error) {
        give_up(fmt::format("{}: {}", function, error.what()));
    }
}

void require(bool condition, const std::string& message) {
    if (!condition) throw Failure(ACL_ERROR_INVALID_PARAM, message);
}

extern "C" {

aclError aclInit(const char* /*configuration*/) {
    return acl_call(__func__, nothing);
}

aclError aclFinalize() {
    return acl_call(__func__, nothing);
}

const char* aclGetRecentErrMsg() {
    thread_local std::string taken;
    taken = std::exchange(recent_error, {});
    return taken.empty() ? nullptr : taken.c_str();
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
    return acl_call(__func__, [&](Device& simulated) {
        const bool of_vector = attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM;
        require(
            of_vector || attribute == ACL_DEV_ATTR_AICORE_CORE_NUM || attribute == ACL_DEV_ATTR_CUBE_CORE_NUM,
            "only the numbers of cores are modelled");
        output(value) = int64_t{cube_cores(simulated)} * (of_vector ? 2 : 1);
    });
}

aclError aclrtGetRunMode(aclrtRunMode* mode) {
    return acl_call(__func__, [&](Device&) { output(mode) = ACL_HOST; });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
    return acl_call(__func__, [&](Device& simulated) {
        select_device(device);
        output(context) = simulated.new_handle();
    });
}

aclError aclrtDestroyContext(aclrtContext context) {
    return acl_call(__func__, [&](Device&) { require(context != nullptr, "the context is null"); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    return acl_call(__func__, [&](Device&) { require(context != nullptr, "the context is null"); });
}

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes) {
    return acl_call(__func__, [&](Device& device) {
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
