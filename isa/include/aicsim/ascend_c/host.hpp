// Stands in for the toolkit's headers that an operator's host code includes: its definition, its shape
// inference and its tiling function.
#pragma once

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
