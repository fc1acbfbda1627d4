// The results of `check`, kept by everything that they depend on.
#pragma once

#include "sim/check/discovery.hpp"
#include "sim/compile/file_log.hpp"
#include "sim/launch/kernel.hpp"

namespace aicsim::sim {

class ResultCache {
public:
    ResultCache();

    // The assignment's last results, if no file that they rest on has changed. It is quick, and runs no
    // kernel code.
    [[nodiscard]] std::optional<std::vector<KernelResult>> recall(const Assignment& assignment);

    // For a worker. Compiles the assignment's file, and checks it unless that very code has been checked
    // before.
    [[nodiscard]] std::vector<KernelResult> check(const Assignment& assignment) const;

private:
    [[nodiscard]] std::vector<KernelResult> check(const KernelFile& file) const;
    const std::string& hash_of_input(const std::string& path) const;
    [[nodiscard]] std::string key_of(const Settings& settings) const;
    [[nodiscard]] std::string path_for(const KernelFile& file) const;
    [[nodiscard]] std::string path_for(const Assignment& assignment) const;

    std::string shelf_;      // empty if there is no cache
    std::string simulator_;  // the hash of this library, its headers and the compiler
    FileLogChecker files_;
    mutable std::map<std::string, std::string> input_hashes_;  // workers inherit them
};

}  // namespace aicsim::sim
