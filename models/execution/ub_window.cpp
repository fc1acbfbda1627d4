#include "models/execution/ub_window.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "aicsim/ub_window.hpp"
#include "models/mapping.hpp"

namespace aicsim::models {
namespace {

const UbWindow* shown = nullptr;

[[noreturn]] void fail() {
    throw std::system_error(errno, std::generic_category(), "cannot map UB for `__ubuf__` pointers");
}

// It is larger than UB, so that an access out of bounds is reported and does no harm.
std::byte* window() {
    static const Mapping kWindow(abi::kUbWindowBytes, abi::kUbWindow);
    if (kWindow.address() != abi::kUbWindow)
        throw std::runtime_error("the address for `__ubuf__` pointers is taken");
    return kWindow.data();
}

}  // namespace

UbWindow::UbWindow(std::byte* ub, uint64_t bytes) : file_(memfd_create("ub", MFD_CLOEXEC)), bytes_(bytes) {
    if (file_ < 0 || write(file_, ub, bytes) != static_cast<ssize_t>(bytes)) fail();
    map_at(ub);
}

UbWindow::~UbWindow() {
    if (shown == this) shown = nullptr;
    close(file_);
}

void UbWindow::show() const {
    if (shown == this) return;
    std::byte* address = window();
    map_at(address);
    shown = this;
}

void UbWindow::map_at(void* address) const {
    if (mmap(address, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file_, 0) == MAP_FAILED) fail();
}

}  // namespace aicsim::models
