// Kernels with their arguments bound, one class for each calling convention.
#pragma once

#include <memory>

#include "sim/launch/binding.hpp"
#include "sim/launch/program.hpp"
#include "sim/source_map.hpp"

namespace aicsim::sim {

class BoundProgram : public KernelProgram {
public:
    BoundProgram(CoreEntries entries, Binding& binding)
        : KernelProgram(entries, binding.gm()), binding_(binding) {}

    // What the convention itself has to say about the run.
    virtual std::vector<Finding> findings(SourceMap& /*sources*/) const { return {}; }

protected:
    [[nodiscard]] Binding& binding() const { return binding_; }
    void before_gm_access(const models::Buffer& buffer, const PointerAccess& access) override;

private:
    Binding& binding_;
};

}  // namespace aicsim::sim
