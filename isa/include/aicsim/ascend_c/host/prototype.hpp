// An operator's prototype for graphs says nothing that its definition does not.
#pragma once

#include "aicsim/ascend_c/host.hpp"

namespace aicsim::ascend_c {
struct Prototype {
    [[nodiscard]] Prototype more() const { return *this; }
};
}  // namespace aicsim::ascend_c

#define REG_OP(name) inline const auto aicsim_prototype_##name = aicsim::ascend_c::Prototype()
#define INPUT(...) more()
#define OPTIONAL_INPUT(...) more()
#define DYNAMIC_INPUT(...) more()
#define OUTPUT(...) more()
#define DYNAMIC_OUTPUT(...) more()
#define ATTR(...) more()
#define REQUIRED_ATTR(...) more()
#define DATATYPE(...) more()
#define OP_END_FACTORY_REG(name) more();
