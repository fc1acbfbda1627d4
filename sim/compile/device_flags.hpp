// The device compiler's own options. Each is honoured, refused, or known to change only speed and form.
#pragma once

#include <optional>

#include "models/execution/task.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {

struct DeviceFlags {
    std::optional<isa::Arch> arch;
    std::optional<isa::LaunchKind> core;
    std::string arch_flag;  // as it was given
    std::string chip;
    std::optional<bool> auto_sync;
    Words defines;  // through which the other options reach a kernel
    Words unknown;

    // Takes the option at `at`, with its value, if it is one of them, and moves past it. Throws
    // std::runtime_error for what is not modelled.
    bool read(const Words& words, size_t& at);

private:
    void read_architecture(std::string_view option, const std::string& value);
    void read_chip(std::string_view option, const std::string& value);
    void read_core(std::string_view option, const std::string& value);
    void read_switch(const std::string& word);

    std::optional<isa::Arch> arch_of_chip_;
};

models::Build build_defined_by(const Words& defines);

}  // namespace aicsim::sim
