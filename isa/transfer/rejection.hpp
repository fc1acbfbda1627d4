// Operands that the target does not accept.
#pragma once

#include <fmt/format.h>

#include "isa/call.hpp"

namespace aicsim::isa {

// Ends one lowering; the run goes on with the next call.
struct Rejection : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The message continues a sentence that starts with the mnemonic, as in "needs a row-major $0".
template <class... Arguments>
void require(bool condition, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
    if (!condition) throw Rejection(fmt::format(message, std::forward<Arguments>(arguments)...));
}

// Valid sizes are unsigned on the device, so a negative one would be huge.
void require_valid_shape(const Tile& tile);

// For what the library asserts in debug builds only. The instruction still runs, as it would on the device.
void warn_of_misuse(const Call& call, std::string_view message, std::string fix = {});

// The library compiles some instructions for the cube core only, so that a mixed kernel need not guard them.
// True on a vector core, with a warning if no cube core runs them either.
bool is_left_to_the_cube(const Call& call);

// Runs a lowering, and reports a Rejection as `invalid-instruction`.
void lower_or_reject(Call& call, void (*lower)(Call&));

template <void (*kLower)(Call&)>
void rejecting(Call& call) {
    lower_or_reject(call, kLower);
}

}  // namespace aicsim::isa
