#include "sim/source/site_table.hpp"

#include <algorithm>
#include <array>

#include "sim/source/loaded_kernel.hpp"

namespace aicsim::sim {
namespace {

// The outer frames of a deeper stack are left off, so that recursion cannot make sites without end.
constexpr size_t kDeepestStack = 96;

// What a frame pointer points to, on x86-64 and aarch64 alike.
struct FrameRecord {
    const FrameRecord* caller;
    uintptr_t return_address;
};

class SiteTable {
public:
    // Allocates only for a stack that is new.
    isa::SiteId intern(std::span<const uintptr_t> stack, uint64_t hash) {
        isa::SiteId& site = slot_for(stack, hash);
        return site != 0 ? site : add(site, stack, hash);
    }

    [[gnu::noinline]] isa::SiteId add(isa::SiteId& site, std::span<const uintptr_t> stack, uint64_t hash) {
        sites_.push_back({hash, {stack.begin(), stack.end()}});
        site = static_cast<isa::SiteId>(sites_.size());
        if (2 * sites_.size() > slots_.size()) grow();
        return static_cast<isa::SiteId>(sites_.size());
    }

    // A loop comes to its sites in the same order each time round.
    [[nodiscard]] isa::SiteId guess() const { return last_ != 0 ? sites_[last_ - 1].next : 0; }
    isa::SiteId visit(isa::SiteId site) {
        if (last_ != 0) sites_[last_ - 1].next = site;
        return last_ = site;
    }

    // The frame beyond the site's stack; null if the frames lead elsewhere.
    [[nodiscard]] const FrameRecord* follow(isa::SiteId site, const FrameRecord* frame) const {
        for (const uintptr_t pc : sites_[site - 1].stack) {
            if (frame->return_address - 1 != pc) return nullptr;
            frame = frame->caller;
        }
        return frame;
    }

    [[nodiscard]] std::vector<uintptr_t> stack_of(isa::SiteId site) const {
        return site - 1 < sites_.size() ? sites_[site - 1].stack : std::vector<uintptr_t>{};
    }

private:
    struct Site {
        uint64_t hash;
        std::vector<uintptr_t> stack;
        isa::SiteId next = 0;  // that followed it last time
    };

    isa::SiteId& slot_for(std::span<const uintptr_t> stack, uint64_t hash) {
        for (size_t at = hash >> 32;; ++at) {
            isa::SiteId& slot = slots_[at & (slots_.size() - 1)];
            if (slot == 0) return slot;
            const Site& site = sites_[slot - 1];
            if (site.hash == hash &&
                std::ranges::equal(site.stack, stack, [](uintptr_t a, uintptr_t b) { return a == b; }))
                return slot;
        }
    }

    void grow() {
        slots_.assign(2 * slots_.size(), 0);
        isa::SiteId id = 0;
        for (const Site& site : sites_) slot_for(site.stack, site.hash) = ++id;
    }

    std::vector<Site> sites_;
    isa::SiteId last_ = 0;
    std::vector<isa::SiteId> slots_ = std::vector<isa::SiteId>(1024);
};

SiteTable table;
std::span<const std::byte> last_image;

bool is_in_last_image(uintptr_t address) {
    return address - reinterpret_cast<uintptr_t>(last_image.data()) < last_image.size();
}

// Only frames of the kernel are followed, since other code may keep no frame pointer.
[[gnu::noinline]] isa::SiteId intern_stack(uintptr_t pc, const FrameRecord* frame) {
    if (!is_in_last_image(pc)) {
        const LoadedKernel* kernel = kernel_at(pc);
        if (kernel == nullptr) return 0;
        last_image = kernel->image;
    }
    std::array<uintptr_t, kDeepestStack> stack;
    size_t depth = 0;
    uint64_t hash = 0;
    for (; depth < kDeepestStack && is_in_last_image(pc); frame = frame->caller) {
        stack[depth++] = pc;
        hash = (hash ^ pc) * 0x9e3779b97f4a7c15;
        pc = frame->return_address - 1;
    }
    return table.intern({stack.data(), depth}, hash);
}

}  // namespace

isa::SiteId site_of_caller(const void* frame) {
    const auto* record = static_cast<const FrameRecord*>(frame);
    isa::SiteId site = table.guess();
    const FrameRecord* beyond =
        site != 0 && is_in_last_image(record->return_address - 1) ? table.follow(site, record) : nullptr;
    if (beyond == nullptr || is_in_last_image(beyond->return_address - 1))
        site = intern_stack(record->return_address - 1, record->caller);
    return table.visit(site);
}

isa::SiteId site_of_interrupt(uintptr_t pc, const void* frame) {
    return intern_stack(pc, static_cast<const FrameRecord*>(frame));
}

std::vector<uintptr_t> stack_of(isa::SiteId site) {
    return table.stack_of(site);
}

}  // namespace aicsim::sim
