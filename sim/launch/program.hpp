// Compiled kernel code as the machine runs it, whatever the calling convention.
#pragma once

#include <map>
#include <vector>

#include "models/execution/machine.hpp"
#include "sim/source/loaded_kernel.hpp"

namespace aicsim::sim {

// What each kind of core runs; null for a kind that the launch does not use.
struct CoreEntries {
    const Entry* vector = nullptr;
    const Entry* cube = nullptr;

    [[nodiscard]] const Entry& of(isa::CoreKind kind) const {
        return *(kind == isa::CoreKind::Cube ? cube : vector);
    }
    [[nodiscard]] std::vector<const Entry*> all() const;
};

// An access through a plain pointer, just before it is made.
struct PointerAccess {
    uint64_t address;
    uint64_t bytes;
    isa::Access::Kind kind;
    const void* frame;  // of the hook, for site_of_caller
};

// Gives each core its own copy of the kernel's statics, and sorts out what its pointers reach.
class KernelProgram : public models::Program {
public:
    KernelProgram(CoreEntries entries, models::GlobalMemory& gm);
    ~KernelProgram() override;

    void run(const isa::CoreInfo& core) final;
    [[nodiscard]] bool may_poll() const final;
    void resume(const isa::CoreInfo& core) final;
    void suspend(const isa::CoreInfo& core) final;

    // Of what is neither stack nor static.
    void access(const PointerAccess& access);

    // A call has ended the run, because aicsim cannot do what it asks.
    void note_refusal() { was_refused_ = true; }
    [[nodiscard]] bool was_refused() const { return was_refused_; }

protected:
    virtual void call(const Entry& entry, const isa::CoreInfo& core) = 0;
    virtual void before_gm_access(const models::Buffer& /*buffer*/, const PointerAccess& /*access*/) {}
    virtual void before_host_access(const PointerAccess& /*access*/) {}

private:
    struct Image {
        const LoadedKernel* kernel = nullptr;
        std::vector<std::byte> initial_statics;
        int resident = -1;  // the core whose statics are in place
    };
    struct CoreState {
        uintptr_t stack_top = 0;
        std::vector<std::byte> statics;
    };

    void install_statics(Image& image, int core);

    CoreEntries entries_;
    models::GlobalMemory& gm_;
    std::array<Image, 2> images_;  // by kind of core
    std::map<int, CoreState> cores_;
    bool was_refused_ = false;
};

// The core that is having its turn, for the hooks and the signal handlers.
struct Turn {
    KernelProgram* program = nullptr;
    uintptr_t stack_top = 0;
    uintptr_t image_begin = 0;
    uintptr_t image_bytes = 0;
    bool in_simulator = false;  // the kernel has called us
    bool is_lively = true;      // it has done so since the watchdog last looked
    int block = 0;
};
extern Turn current_turn __attribute__((visibility("hidden")));

}  // namespace aicsim::sim
