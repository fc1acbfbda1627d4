#include "sim/launch/ffi_types.hpp"

#include <fmt/format.h>

namespace aicsim::sim {
namespace {

// No host passes a larger struct in registers, so its members make no difference.
constexpr size_t kLargestInRegisters = 32;

// half and bfloat16_t are classes of one uint16_t, and travel as one.
ffi_type* ffi_type_of_word(const Parameter& parameter) {
    if (parameter.kind == Parameter::Kind::Pointer) return &ffi_type_pointer;
    if (parameter.type == isa::Type::F32) return &ffi_type_float;
    if (parameter.type == isa::Type::F64) return &ffi_type_double;
    const bool is_signed = parameter.type && isa::is_signed_integer(*parameter.type);
    switch (parameter.bytes) {
        case 1:
            return is_signed ? &ffi_type_sint8 : &ffi_type_uint8;
        case 2:
            return is_signed ? &ffi_type_sint16 : &ffi_type_uint16;
        case 4:
            return is_signed ? &ffi_type_sint32 : &ffi_type_uint32;
        default:
            return &ffi_type_uint64;
    }
}

// Whether the members lie where libffi will take them to: none is packed, aligned by hand or overlaid.
bool is_laid_out_naturally(const Parameter& record) {
    size_t end = 0;
    for (const Parameter& member : record.members) {
        if (member.offset != isa::round_up(end, member.bytes)) return false;
        end = member.offset + member.bytes;
    }
    return true;
}

}  // namespace

ffi_type* FfiTypes::of(const Parameter& parameter) {
    if (parameter.kind != Parameter::Kind::Record) return ffi_type_of_word(parameter);
    if (parameter.bytes <= kLargestInRegisters && !is_laid_out_naturally(parameter)) {
        throw std::runtime_error(
            fmt::format("unsupported: the members of `{}` are packed or aligned by hand; launch it from a "
                        "host program built with `aicsim c++`",
                        parameter.name));
    }
    Record& record = records_.emplace_back();
    for (const Parameter& member : parameter.members) record.members.push_back(ffi_type_of_word(member));
    record.members.push_back(nullptr);
    record.type = {parameter.bytes, sizeof(uint64_t), FFI_TYPE_STRUCT, record.members.data()};
    return &record.type;
}

}  // namespace aicsim::sim
