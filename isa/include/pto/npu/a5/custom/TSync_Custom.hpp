#pragma once
#include "aicsim/pto/handshake.hpp"
