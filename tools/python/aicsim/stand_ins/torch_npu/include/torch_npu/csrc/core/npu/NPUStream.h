// What C++ extensions ask of torch_npu about devices and streams.
#pragma once

#include <acl/acl.h>
#include <c10/core/Stream.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" aclrtStream aicsim_default_stream();

namespace c10_npu {

class NPUStream {
public:
    explicit NPUStream(c10::Stream stream) : stream_(stream) {}

    // Torch numbers the default stream 0, and the id of any other is its handle.
    [[nodiscard]] aclrtStream stream(bool /*empties_queue*/ = true) const {
        return id() == 0 ? aicsim_default_stream() : reinterpret_cast<aclrtStream>(id());
    }
    operator aclrtStream() const { return stream(); }  // NOLINT(google-explicit-constructor)
    [[nodiscard]] c10::StreamId id() const { return stream_.id(); }
    [[nodiscard]] c10::DeviceIndex device_index() const { return stream_.device_index(); }
    [[nodiscard]] c10::Stream unwrap() const { return stream_; }
    void synchronize() const { stream_.synchronize(); }

private:
    c10::Stream stream_;
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex index = -1) {
    const auto* backend = c10::impl::getDeviceGuardImpl(c10::DeviceType::PrivateUse1);
    return NPUStream(
        backend->getStream(index < 0 ? backend->getDevice() : c10::Device(backend->type(), index)));
}

inline aclError GetDevice(int32_t* device) {
    return aclrtGetDevice(device);
}

inline c10::DeviceIndex current_device() {
    return getCurrentNPUStream().device_index();
}

}  // namespace c10_npu
// NOLINTEND(readability-identifier-naming)
