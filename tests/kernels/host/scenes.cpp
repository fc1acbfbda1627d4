// A host program that does what its first argument names, and prints the codes that it gets.
#include <acl/acl.h>
#include <runtime/rt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <thread>

#include "relay.cpp"

constexpr size_t kBytes = kWidth * sizeof(float);

template <class T = float>
T* allocate(size_t bytes = kBytes, bool clears = true) {
    void* data = nullptr;
    aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    if (clears) aclrtMemset(data, bytes, 0, bytes);
    return static_cast<T*>(data);
}

void order_streams(const std::string& scene, aclrtStream one, aclrtStream two) {
    float *x = allocate(), *y = allocate(), *z = allocate();
    float seen[kWidth];
    aclrtEvent event;
    aclrtCreateEvent(&event);
    if (scene == "streams-early-event") aclrtRecordEvent(event, one);
    launch_twice(one, y, x, nullptr, 1);
    if (scene == "streams-event") aclrtRecordEvent(event, one);
    if (scene == "streams-synchronised") aclrtSynchronizeStream(one);
    aclrtStreamWaitEvent(two, event);
    if (scene == "streams-copy") {
        aclrtMemcpy(seen, kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
    } else if (scene == "streams-async-copy") {
        aclrtMemcpy2dAsync(seen, 8, y, 16, 8, 2, ACL_MEMCPY_DEVICE_TO_HOST, two);
    } else if (scene == "streams-free") {
        aclrtFree(x);
    } else {
        launch_twice(two, z, scene == "streams-apart" ? x : y, nullptr, 1);
    }
}

void meet_across_streams(const std::string& scene, aclrtStream one, aclrtStream two) {
    int32_t *a = allocate<int32_t>(), *b = allocate<int32_t>();
    int32_t counts[2] = {};
    meet<<<1, nullptr, one>>>(a, b);
    aclrtMemcpyAsync(counts, 4, a + 16, 4, ACL_MEMCPY_DEVICE_TO_HOST, one);
    if (scene == "meet-then-exit") _exit(0);
    if (scene == "meet-host") aclrtMemset(b, 4, 1, 4);
    if (scene == "meet" || scene == "meet-on-one-stream")
        meet<<<1, nullptr, scene == "meet" ? two : one>>>(b, a);
    printf("%d ", aclrtSynchronizeDevice());
    aclrtMemcpy(counts + 1, 4, b + 16, 4, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%d %d ", counts[0], counts[1]);
}

void use_memory(const std::string& scene) {
    float on_host[kWidth] = {};
    float *x = allocate(), *fresh = allocate(kBytes, false);
    if (scene == "memory-uncleared") accumulate<<<1>>>(fresh);
    if (scene == "memory-unwritten") launch_twice(nullptr, x, fresh, nullptr, 1);
    if (scene == "memory-written") launch_twice(nullptr, fresh, x, nullptr, 1), accumulate<<<1>>>(fresh);
    if (scene == "memory-of-host") launch_twice(nullptr, x, on_host, nullptr, 1);
    if (scene == "memory-freed") aclrtFree(x), launch_twice(nullptr, fresh, x, nullptr, 1);
    if (scene == "memory-padding") launch_twice(nullptr, allocate(kBytes - 40), x, nullptr, 1);
    if (scene == "memory-past-padding") launch_twice(nullptr, allocate(kBytes - 64), x, nullptr, 1);
}

void leave(const std::string& scene) {
    float *x = allocate(3 * kBytes), *many = allocate(4000 * kBytes);
    if (scene == "leave-fork-in-launch") {
        std::thread busy([&] { launch_twice(nullptr, many, many, nullptr, 4000); });
        usleep(5000);
        if (fork() == 0) alarm(60), launch_twice(nullptr, x, x, nullptr, 1), _exit(0);
        busy.join();
    } else if (scene != "leave-fork" || fork() == 0) {
        launch_twice(nullptr, x, x, nullptr, 3);
        _exit(0);
    }
    int status = 0;
    wait(&status);
    printf("%d ", status);
}

int main(int, char** words) {
    const std::string scene = words[1];
    aclInit(nullptr);
    aclrtStream one, two;
    aclrtCreateStream(&one);
    aclrtCreateStreamWithConfig(&two, 0, ACL_STREAM_FAST_LAUNCH);
    if (scene.find("streams") == 0) order_streams(scene, one, two);
    if (scene.find("meet") == 0) meet_across_streams(scene, one, two);
    if (scene.find("memory") == 0) use_memory(scene);
    if (scene.find("leave") == 0) leave(scene);
    if (scene == "code-init")
        aclInit(nullptr), printf("%d %s ", aclrtGetLastError(ACL_RT_THREAD_LEVEL), aclrtGetSocName());
    if (scene == "code-misaligned") misplace<<<1>>>(4, 0);
    if (scene == "code-hang") misplace<<<1>>>(0, 1);
    printf("%d", aclrtSynchronizeDevice());
}
