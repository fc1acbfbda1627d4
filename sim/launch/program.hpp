// Compiled kernel code as the machine runs it, whatever the calling convention.
#pragma once

#include <map>
#include <vector>

#include "models/execution/system.hpp"
#include "sim/source/loaded_kernel.hpp"

namespace aicsim::sim {

// What each core of a block runs; null for one that stays idle.
struct CoreEntries {
    const Entry* vector = nullptr;
    const Entry* cube = nullptr;
    std::optional<const Entry*> second_vector;  // if it does not run what the first does

    [[nodiscard]] const Entry* of(const isa::CoreInfo& core) const {
        if (core.kind == isa::CoreKind::Cube) return cube;
        return core.subblock == 0 ? vector : second_vector.value_or(vector);
    }
    [[nodiscard]] std::vector<const Entry*> all() const;
    [[nodiscard]] isa::LaunchKind kind() const;
    // Without the half that the entry declares that it does not have.
    [[nodiscard]] CoreEntries as_declared() const;
    [[nodiscard]] models::Build build() const;
    [[nodiscard]] bool may_poll() const;
};

// An access through a plain pointer, just before it is made.
struct PointerAccess {
    uint64_t address;
    uint64_t bytes;
    isa::Access::Kind kind;
    const void* frame;  // of the hook, for site_of_caller
};

// Instrumented code of the user's, as the hooks and the signal handlers know it.
class Guest {
public:
    virtual ~Guest() = default;

    [[nodiscard]] virtual std::string_view noun() const = 0;
    // Of what is neither stack nor static.
    virtual void access(const PointerAccess& access) = 0;
    // It never returns, and may be called from a signal handler.
    virtual void stop(models::StopCause cause, std::string reason, isa::SiteId site) = 0;
};

// Gives each core its own copy of the kernel's statics, and sorts out what its pointers reach.
class KernelProgram : public models::Program, public Guest {
public:
    KernelProgram(CoreEntries entries, models::GlobalMemory& gm);
    ~KernelProgram() override;

    void run(const isa::CoreInfo& core) final;
    [[nodiscard]] bool may_poll() const final;
    void resume(const isa::CoreInfo& core) final;
    void suspend(const isa::CoreInfo& core) final;

    [[nodiscard]] std::string_view noun() const final { return "kernel"; }
    void access(const PointerAccess& access) final;
    void stop(models::StopCause cause, std::string reason, isa::SiteId site) final {
        models::running_core::stop(cause, std::move(reason), site);
    }

protected:
    virtual void call(const Entry& entry, const isa::CoreInfo& core) = 0;
    virtual void before_gm_access(const models::Buffer& /*buffer*/, const PointerAccess& /*access*/) {}
    virtual void before_host_access(const PointerAccess& /*access*/) {}

private:
    struct CoreState {
        uintptr_t stack_top = 0;
        std::vector<std::byte> statics;
    };
    // Whose statics are in a loaded kernel's image. The programs of several tasks may share one.
    struct Residence {
        std::vector<std::byte> initial_statics;
        KernelProgram* program = nullptr;
        isa::ActorId actor = isa::ActorId::None;
    };
    struct Image {
        const Entry* entry;
        const LoadedKernel* kernel;
        Residence* residence;
    };

    void install_statics(const Image& image, isa::ActorId actor);

    CoreEntries entries_;
    models::GlobalMemory& gm_;
    std::vector<Image> images_;
    std::map<isa::ActorId, CoreState> cores_;
};

// The core or orchestration that is having its turn, for the hooks and the signal handlers.
struct Turn {
    Guest* program = nullptr;
    uintptr_t stack_top = 0;
    uintptr_t image_begin = 0;
    uintptr_t image_bytes = 0;
    bool in_simulator = false;  // the kernel has called us
    bool is_lively = true;      // it has done so since the watchdog last looked
    int block = 0;
};
extern Turn current_turn __attribute__((visibility("hidden")));

}  // namespace aicsim::sim
