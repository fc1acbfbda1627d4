// The bits are those of a2a3's errcode, which is three words of 64 bits; a5's numbering is not known.
#include "traces/rules/catalogue.hpp"

namespace aicsim::traces {

std::span<const DeviceCode> device_codes() {
    using namespace isa::rule;
    constexpr std::string_view kFirst = "errcode, first word";
    constexpr std::string_view kSecond = "errcode, second word";
    constexpr std::string_view kThird = "errcode, third word";
    constexpr std::string_view kHost = "host";
    constexpr std::string_view kL0Conflict = "a read and a write of L0 conflict";
    static const std::vector<DeviceCode> codes{
        {"0x400", kSecond, "the address of an atomic store is misaligned", {kMisaligned}},
        {"0x800", kSecond, "a vector instruction's UB address is misaligned", {kUbMisaligned}},
        {"0x8000", kSecond, "a scalar access has a bad address", {kOutOfBounds, kMisaligned}},
        {"0x10000", kSecond, "a transfer's address is misaligned", {kUbMisaligned, kMisaligned}},
        {"0x1000000000", kSecond, "an address on the FIX pipe is misaligned", {kMisaligned}},
        {"0x10",
         kFirst,
         "illegal instruction, often a misaligned UB address",
         {kUbMisaligned, kInvalidInstruction}},
        {"0x800", kFirst, kL0Conflict, {kRace}},
        {"0x4000", kFirst, kL0Conflict, {kRace}},
        {"0x20000", kFirst, kL0Conflict, {kRace}},
        {"0x4000000000", kFirst, kL0Conflict, {kRace}},
        {"0x8000000000", kFirst, kL0Conflict, {kRace}},
        {"0x800000", kFirst, "a transfer has a bad GM address", {kOutOfBounds}},
        {"0x100000000", kFirst, "a transfer reads past an on-chip memory", {kOutOfBounds}},
        {"0x200000000", kFirst, "a transfer writes past an on-chip memory", {kOutOfBounds}},
        {"0x4000000000000000", kFirst, "a vector instruction runs past UB", {kOutOfBounds}},
        {"0x1000", kThird, "a cross-core counter overflowed", {kEventPoolOverflow}},
        {"507014", kHost, "a core timed out", {kDeadlock, kFifoProtocol, kEventReuse, kEventLeak}},
        {"507015",
         kHost,
         "a core raised an exception",
         {kOutOfBounds, kMisaligned, kUbMisaligned, kRace, kInvalidInstruction}},
        {"507018",
         kHost,
         "the AICPU failed, which often masks a core's hang or exception",
         {kDeadlock, kFifoProtocol, kEventReuse, kEventPoolOverflow, kUbMisaligned, kOutOfBounds}},
        {"507035",
         kHost,
         "a vector core raised an exception",
         {kUbMisaligned, kOutOfBounds, kInvalidInstruction}},
        {"507046", kHost, "a stream timed out", {kDeadlock, kFifoProtocol, kEventReuse, kEventLeak}},
    };
    return codes;
}

}  // namespace aicsim::traces
