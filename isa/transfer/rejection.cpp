#include "isa/transfer/rejection.hpp"

namespace aicsim::isa {
namespace {

std::string sentence(const Call& call, std::string_view predicate) {
    return fmt::format("on {}, `{}` {}", name(call.arch()), call.mnemonic(), predicate);
}

}  // namespace

void require_valid_shape(const Tile& tile) {
    require(tile.valid_rows >= 0 && tile.valid_cols >= 0,
            "cannot take the negative valid shape {} x {} of ${}", tile.valid_rows, tile.valid_cols,
            tile.operand);
}

void warn_of_misuse(const Call& call, std::string_view message, std::string fix) {
    call.object_to(rule::kInvalidInstruction, sentence(call, message), std::move(fix), Severity::Warning);
}

bool is_left_to_the_cube(const Call& call) {
    const CoreInfo& core = call.core().info();
    if (core.launch == LaunchKind::Vector) {
        warn_of_misuse(call, "does nothing to a Mat tile on a vector core",
                       "launch the kernel with a cube core");
    }
    return core.kind == CoreKind::Vector;
}

void lower_or_reject(Call& call, void (*lower)(Call&)) {
    std::string reason;
    try {
        return lower(call);
    } catch (const Rejection& rejection) {
        reason = rejection.what();
    }
    call.object_to(rule::kInvalidInstruction, sentence(call, reason));
}

}  // namespace aicsim::isa
