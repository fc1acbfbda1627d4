#include "sim/compile/exports.hpp"

#include "sim/compile/object_file.hpp"

namespace aicsim::sim {

std::string export_script(std::string object) {
    const ObjectFile file(std::move(object));
    std::string names;
    for (const Function& function : file.functions()) {
        if (function.is_protected) names.append(function.symbol).append("; ");
    }
    return "{ " + (names.empty() ? "" : "global: " + names) + "local: *; };\n";
}

}  // namespace aicsim::sim
