// Stands in for the toolkit's headers that an operator's host code includes: its definition, its shape
// inference and its tiling function.
#pragma once

#ifdef AICSIM_OPERATOR_KERNEL
// A kernel that includes its host's header of structs needs only their fields.
#define BEGIN_TILING_DATA_DEF(Name) struct Name {
#define TILING_DATA_FIELD_DEF(Type, name) Type name;
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name) Type name[count];
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) alignas(8) Type name;
#define END_TILING_DATA_DEF \
    }                       \
    ;
#define REGISTER_TILING_DATA_CLASS(user, Name)
#else

// The real headers bring these along, and operators count on that.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "aicsim/ascend_c/host/definition.hpp"
#include "aicsim/ascend_c/host/helpers.hpp"
#include "aicsim/ascend_c/host/log.hpp"
#include "aicsim/ascend_c/host/tiling_data.hpp"
#include "securec.h"

using std::make_shared, std::map, std::pair, std::string, std::to_string, std::unique_ptr, std::vector;

namespace AscendC {}
#endif
