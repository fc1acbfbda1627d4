#include "sim/checkers/checker.hpp"

namespace aicsim::sim {

std::vector<CheckerFactory>& checker_factories() {
    static std::vector<CheckerFactory> factories;
    return factories;
}

}  // namespace aicsim::sim
