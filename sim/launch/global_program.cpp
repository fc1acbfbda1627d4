// A __global__ entry, called with the types that its debug information gives.
#include <ffi.h>

#include "sim/launch/bound_program.hpp"

namespace aicsim::sim {
namespace {

// half and bfloat16_t are classes of one uint16_t, and travel as one.
ffi_type* ffi_type_of(const Parameter& parameter) {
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

class GlobalProgram : public BoundProgram {
public:
    GlobalProgram(CoreEntries entries, Binding& bound) : BoundProgram(entries, bound) {
        for (const Parameter& parameter : entries.all().front()->parameters) {
            const size_t slot = words_.size();
            words_.push_back(bound.word(slot));
            types_.push_back(ffi_type_of(parameter));
            if (bound.is_scalar(slot)) bound.consult({slot});
        }
        if (ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, types_.size(), &ffi_type_void, types_.data()) !=
            FFI_OK) {
            throw std::runtime_error("unsupported: the entry's parameters cannot be passed on this host");
        }
    }

private:
    void call(const Entry& entry, const isa::CoreInfo& /*core*/) override {
        values_.clear();
        for (uint64_t& word : words_) values_.push_back(&word);
        ffi_call(&interface_, reinterpret_cast<void (*)()>(entry.address), nullptr, values_.data());
    }

    std::vector<uint64_t> words_;
    std::vector<ffi_type*> types_;
    std::vector<void*> values_;
    ffi_cif interface_{};
};

}  // namespace

std::unique_ptr<BoundProgram> make_global_program(CoreEntries entries, Binding& binding) {
    return std::make_unique<GlobalProgram>(entries, binding);
}

}  // namespace aicsim::sim
