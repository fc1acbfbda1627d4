#include "tools/runtime/launch_memory.hpp"

#include <fstream>

namespace aicsim::runtime {
namespace {

// Where the run of writable mappings ends that holds the address.
std::optional<uint64_t> end_of_host_memory(uint64_t address) {
    std::ifstream maps("/proc/self/maps");
    std::optional<uint64_t> reach;
    for (std::string line; std::getline(maps, line);) {
        char* rest = nullptr;
        const uint64_t begin = std::strtoull(line.c_str(), &rest, 16);
        const uint64_t end = std::strtoull(rest + 1, &rest, 16);
        const bool goes_on = reach ? begin == *reach : begin <= address && address < end;
        if (goes_on && std::string_view(rest).starts_with(" rw")) reach = end;
    }
    return reach;
}

}  // namespace

// From the highest address down, so that each borrowed buffer can end where the next begins.
LaunchMemory::LaunchMemory(models::GlobalMemory& gm, const std::map<uint64_t, std::string>& pointers,
                           bool has_device_memory)
    : gm_(gm) {
    for (auto pointer = pointers.rbegin(); pointer != pointers.rend(); ++pointer) {
        const auto& [address, name] = *pointer;
        if (gm.owner(address) != nullptr) {
            gm.rename(address, name);
        } else if (const auto end = address != 0 ? end_of_host_memory(address) : std::nullopt) {
            borrowed_.push_back(gm.adopt_unsized(name, address, *end).address);
            if (has_device_memory)
                gm.set_host_use(address, {.standing = models::HostUse::Standing::HostsOwn});
        }
    }
}

LaunchMemory::~LaunchMemory() {
    for (const uint64_t address : borrowed_) gm_.release(address);
}

}  // namespace aicsim::runtime
