#include "device.hpp"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include "../include/torch_npu/csrc/core/npu/NPUStream.h"

namespace aicsim::torch_backend {
namespace {

constexpr c10::DeviceType kNpu = c10::DeviceType::PrivateUse1;
// Scripts choose a free card by its number. Any of these means the one simulated device.
constexpr c10::DeviceIndex kDeviceNumbers = 16;

thread_local c10::StreamId stream_id = 0;

c10::Device current_device() {
    int32_t index = 0;
    aclrtGetDevice(&index);
    return {kNpu, static_cast<c10::DeviceIndex>(index)};
}

void free_block(void* block) {
    if (block != nullptr) aicsim_free_tensor(block);
}

class DeviceAllocator : public c10::Allocator {
public:
    c10::DataPtr allocate(size_t bytes) override {
        void* block = nullptr;
        if (bytes > 0) check(aicsim_allocate_tensor(&block, bytes));
        return {block, block, free_block, current_device()};
    }
    [[nodiscard]] c10::DeleterFnPtr raw_deleter() const override { return free_block; }
    void copy_data(void* to, const void* from, size_t bytes) const override {
        check(aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE, current_stream()));
    }
};

class Guard : public c10::impl::DeviceGuardImplInterface {
public:
    [[nodiscard]] c10::DeviceType type() const override { return kNpu; }
    [[nodiscard]] c10::DeviceIndex deviceCount() const noexcept override { return kDeviceNumbers; }
    [[nodiscard]] c10::Device getDevice() const override { return current_device(); }
    void setDevice(c10::Device device) const override { uncheckedSetDevice(device); }
    void uncheckedSetDevice(c10::Device device) const noexcept override {
        if (device.has_index()) aclrtSetDevice(device.index());
    }
    [[nodiscard]] c10::Device exchangeDevice(c10::Device device) const override {
        const c10::Device before = current_device();
        setDevice(device);
        return before;
    }

    [[nodiscard]] c10::Stream getStream(c10::Device device) const noexcept override {
        return c10::Stream(c10::Stream::UNSAFE, device.has_index() ? device : current_device(), stream_id);
    }
    [[nodiscard]] c10::Stream getDefaultStream(c10::Device device) const override {
        return c10::Stream(c10::Stream::DEFAULT, device);
    }
    [[nodiscard]] c10::Stream exchangeStream(c10::Stream stream) const noexcept override {
        return c10::Stream(c10::Stream::UNSAFE, stream.device(), std::exchange(stream_id, stream.id()));
    }
    void synchronizeStream(const c10::Stream& stream) const override {
        check(aclrtSynchronizeStream(c10_npu::NPUStream(stream)));
    }

    // Autograd orders its own work with these.
    void record(void** event, const c10::Stream& stream, c10::DeviceIndex /*device*/,
                c10::EventFlag /*flag*/) const override {
        if (*event == nullptr) check(aclrtCreateEvent(event));
        check(aclrtRecordEvent(*event, c10_npu::NPUStream(stream)));
    }
    void block(void* event, const c10::Stream& stream) const override {
        if (event != nullptr) check(aclrtStreamWaitEvent(c10_npu::NPUStream(stream), event));
    }
    void destroyEvent(void* event, c10::DeviceIndex /*device*/) const noexcept override {
        if (event != nullptr) aclrtDestroyEvent(event);
    }
};

// Random numbers come from the CPU's generator, as the operations run there.
class Hooks : public at::PrivateUse1HooksInterface {
public:
    [[nodiscard]] bool isBuilt() const override { return true; }
    [[nodiscard]] bool isAvailable() const override { return true; }
    [[nodiscard]] bool hasPrimaryContext(c10::DeviceIndex /*device*/) const override { return true; }
    [[nodiscard]] const at::Generator& getDefaultGenerator(c10::DeviceIndex /*device*/) const override {
        return at::detail::getDefaultCPUGenerator();
    }
    [[nodiscard]] at::Generator getNewGenerator(c10::DeviceIndex /*device*/) const override {
        return at::detail::createCPUGenerator();
    }
    [[nodiscard]] at::Allocator* getPinnedMemoryAllocator() const override { return c10::GetCPUAllocator(); }
};

}  // namespace

c10::Allocator* device_allocator() {
    static auto* const allocator = new DeviceAllocator;
    return allocator;
}

aclrtStream current_stream() {
    return c10_npu::getCurrentNPUStream();
}

void check(aclError status) {
    TORCH_CHECK(status == ACL_SUCCESS, aclGetRecentErrMsg(), " (error code ", status, ")");
}

extern "C" {

void aicsim_torch_register() {
    c10::SetAllocator(kNpu, device_allocator());
    static const c10::impl::DeviceGuardImplRegistrar registrar(kNpu, new Guard);
    at::RegisterPrivateUse1HooksInterface(new Hooks);
}

aclrtStream aicsim_torch_stream() {
    return current_stream();
}

void aicsim_torch_set_stream(aclrtStream stream) {
    stream_id = stream == aicsim_default_stream() ? 0 : reinterpret_cast<c10::StreamId>(stream);
}

}  // extern "C"

}  // namespace aicsim::torch_backend
