// The host's side of a launch. `aicsim c++` puts a call of `configure` before each launch, and replaces the
// body of each __global__ function with AICSIM_ENTER. So overloads, templates and linking work as for any
// function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <typeinfo>

namespace aicsim::abi {

struct LaunchArgument {
    const void* value;
    size_t bytes;
};

struct LaunchRequest {
    const char* module;      // the device code of the source file that defines the kernel
    const char* local_type;  // the mangled name of a type local to the kernel, which holds the kernel's own
    const LaunchArgument* arguments;
    size_t count;
    void (*call)(void* entry, const void* closure);  // calls the device's function with the arguments
    const void* closure;
    // Only with a module that names its file. Zero if the closure cannot be copied.
    size_t closure_bytes;
};

}  // namespace aicsim::abi

extern "C" {
// Each source file has its own.
extern const char aicsim_module[] __attribute__((visibility("hidden")));

// Tells the runtime, as the file is loaded, which target questions about the device mean.
int aicsim_announce_target(int arch);
int aicsim_announce_chip(int arch, const char* chip);

// Both apply to the thread's next launch.
void aicsim_configure_launch(int64_t blocks, void* stream);
void aicsim_name_launch(const char* file, int line);
void aicsim_launch(const aicsim::abi::LaunchRequest* request);
}

namespace aicsim::host {

// The second value describes the use of L2, which changes no result.
template <class L2 = std::nullptr_t>
void configure(int64_t blocks, L2 /*l2*/ = {}, void* stream = nullptr, const char* file = __builtin_FILE(),
               int line = __builtin_LINE()) {
    aicsim_name_launch(file, line);
    aicsim_configure_launch(blocks, stream);
}

template <class Local, class... Parameters>
void enter(Parameters... values) {
    const abi::LaunchArgument arguments[] = {{&values, sizeof values}..., {}};
    const auto closure = [=](void* entry) { reinterpret_cast<void (*)(Parameters...)>(entry)(values...); };
    const auto call = [](void* entry, const void* self) { (*static_cast<decltype(&closure)>(self))(entry); };
    const abi::LaunchRequest request{aicsim_module,
                                     typeid(Local).name(),
                                     arguments,
                                     sizeof...(values),
                                     call,
                                     &closure,
                                     __is_trivially_copyable(decltype(closure)) ? sizeof closure : 0};
    aicsim_launch(&request);
}

template <class Value>
Value read_as(const void* bytes) {
    union Storage {
        Storage() : none() {}
        char none;
        Value value;
    } storage;
    __builtin_memcpy(static_cast<void*>(&storage), bytes, sizeof(Value));
    return storage.value;
}

// For aclrtlaunch_NAME. Each value is the address of an argument's bytes.
template <class... Parameters, class... Values>
uint32_t launch(uint32_t blocks, void* stream, void (*kernel)(Parameters...), const Values*... values) {
    aicsim_configure_launch(blocks, stream);
    kernel(read_as<Parameters>(values)...);
    return 0;
}

}  // namespace aicsim::host

#define AICSIM_ENTER(...)  \
    struct AicsimLocal {}; \
    ::aicsim::host::enter<AicsimLocal>(__VA_ARGS__);
