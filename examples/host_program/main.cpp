// A host program as it is written for the device.
//
//     aicsim c++ main.cpp scale_kernel.cpp -o scale && ./scale
#include <acl/acl.h>

#include <cstdio>
#include <numeric>
#include <vector>

extern "C" void launch_scale(void* stream, float* out, float* x, float factor, int32_t rows);

int main() {
    constexpr int kRows = 32;
    std::vector<float> x(size_t{kRows} * 256);
    std::iota(x.begin(), x.end(), 0.0F);
    const size_t bytes = x.size() * sizeof(float);

    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtStream stream = nullptr;
    aclrtEvent start = nullptr;
    aclrtEvent end = nullptr;
    aclrtCreateStream(&stream);
    aclrtCreateEvent(&start);
    aclrtCreateEvent(&end);
    void* device_x = nullptr;
    void* device_out = nullptr;
    aclrtMalloc(&device_x, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&device_out, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(device_x, bytes, x.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);

    aclrtRecordEvent(start, stream);
    launch_scale(stream, static_cast<float*>(device_out), static_cast<float*>(device_x), 2.0F, kRows);
    aclrtRecordEvent(end, stream);
    if (aclrtSynchronizeStream(stream) != ACL_SUCCESS) return 1;

    std::vector<float> out(x.size());
    aclrtMemcpy(out.data(), bytes, device_out, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    size_t wrong = 0;
    for (size_t i = 0; i < x.size(); ++i) wrong += out[i] != 2 * x[i] ? 1 : 0;
    float milliseconds = 0;
    aclrtEventElapsedTime(&milliseconds, start, end);
    std::printf("%zu of %zu values are wrong; the launch took %.2f us\n", wrong, x.size(),
                milliseconds * 1000);

    aclrtFree(device_x);
    aclrtFree(device_out);
    aclrtDestroyEvent(start);
    aclrtDestroyEvent(end);
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
    return wrong == 0 ? 0 : 1;
}
