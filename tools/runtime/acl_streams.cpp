// ACL: streams and events, in simulated time.
#include "aicsim/framework.h"
#include "runtime/rt.h"
#include "tools/runtime/acl_call.hpp"

namespace aicsim::runtime {
namespace {

double time_of(Streams& streams, aclrtEvent event) {
    const OperationPtr& mark = streams.event(event);
    require(mark != nullptr, "the event was never recorded");
    if (!mark->has_ended) streams.settle();
    return mark->microseconds;
}

}  // namespace

extern "C" {

aclrtStream aicsim_default_stream() {
    return Device::instance().streams.default_handle();
}

aclError aclrtCreateStream(aclrtStream* stream) {
    return acl_call(__func__, [&](Device& device) { output(stream) = device.streams.new_stream(); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flags*/) {
    return aclrtCreateStream(stream);
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* id) {
    return acl_call(__func__, [&](Device& device) { output(id) = device.streams.stream(stream).id; });
}

// A stream always goes on after a failure, and the other attributes change no result.
aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr /*attribute*/,
                                 aclrtStreamAttrValue* value) {
    return acl_call(__func__, [&](Device& device) {
        device.streams.stream(stream);
        require(value != nullptr, "the value is null");
    });
}

aclError aclrtDestroyStream(aclrtStream stream) {
    return acl_call(__func__, [&](Device& device) {
        require(stream != nullptr, "the stream is null");
        device.streams.destroy_stream(stream);
    });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
    return aclrtDestroyStream(stream);
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
    return acl_call(__func__,
                    [&](Device& device) { device.streams.synchronise(device.streams.stream(stream)); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*milliseconds*/) {
    return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() {
    return acl_call(__func__, [&](Device& device) { device.streams.synchronise_all(); });
}

aclError aclrtCreateEvent(aclrtEvent* event) {
    return acl_call(__func__, [&](Device& device) { output(event) = device.streams.new_event(); });
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flags*/) {
    return aclrtCreateEvent(event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flags*/) {
    return aclrtCreateEvent(event);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    return acl_call(__func__, [&](Device& device) { device.streams.destroy_event(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    return acl_call(__func__, [&](Device& device) {
        OperationPtr& mark = device.streams.event(event);
        mark = device.streams.submit(device.streams.stream(stream), {});
    });
}

// A wait takes the mark that the event has as it is submitted, so nothing is left to reset.
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    return acl_call(__func__, [&](Device& device) {
        device.streams.event(event);
        device.streams.stream(stream);
    });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    return acl_call(__func__, [&](Device& device) { device.streams.wait_for(device.streams.event(event)); });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    return acl_call(__func__, [&](Device& device) {
        device.streams.submit(device.streams.stream(stream), {}, device.streams.event(event));
    });
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
    return acl_call(__func__, [&](Device& device) {
        output(milliseconds) =
            static_cast<float>((time_of(device.streams, end) - time_of(device.streams, start)) / 1000);
    });
}

rtError_t rtStreamCreate(rtStream_t* stream, int32_t /*priority*/) {
    return aclrtCreateStream(stream);
}

rtError_t rtStreamSynchronize(rtStream_t stream) {
    return aclrtSynchronizeStream(stream);
}

rtError_t rtStreamDestroy(rtStream_t stream) {
    return aclrtDestroyStream(stream);
}

}  // extern "C"

}  // namespace aicsim::runtime
