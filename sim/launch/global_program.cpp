// A __global__ entry, called with the types that its debug information gives.
#include <cstring>

#include "sim/launch/bound_program.hpp"
#include "sim/launch/ffi_types.hpp"

namespace aicsim::sim {
namespace {

// Of one struct. Nothing shows which members a kernel uses, and a long table would take the whole budget.
constexpr size_t kMostVariedMembers = 128;

class GlobalProgram : public BoundProgram {
public:
    GlobalProgram(CoreEntries entries, Binding& bound) : BoundProgram(entries, bound) {
        for (const Parameter& parameter : entries.all().front()->parameters) {
            types_.push_back(described_.of(parameter));
            arguments_.push_back(bytes_of(parameter, arguments_.size()));
        }
        if (ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, types_.size(), &ffi_type_void, types_.data()) !=
            FFI_OK) {
            throw std::runtime_error("unsupported: the entry's parameters cannot be passed on this host");
        }
    }

private:
    std::vector<std::byte> bytes_of(const Parameter& parameter, size_t position) {
        std::vector<std::byte> bytes(isa::round_up(parameter.bytes, sizeof(uint64_t)));
        const auto place = [&](const Parameter& part, size_t slot, bool is_varied) {
            const uint64_t word = binding().word(slot);
            std::memcpy(&bytes[part.offset], &word, part.bytes);
            if (is_varied && binding().is_scalar(slot)) binding().consult({slot});
        };
        if (parameter.kind != Parameter::Kind::Record) place(parameter, position, true);
        const size_t first = binding().signature().slots[position].first_member;
        for (size_t i = 0; i < parameter.members.size(); ++i)
            place(parameter.members[i], first + i, i < kMostVariedMembers);
        return bytes;
    }

    void call(const Entry& entry, const isa::CoreInfo& /*core*/) override {
        values_.clear();
        for (std::vector<std::byte>& argument : arguments_) values_.push_back(argument.data());
        ffi_call(&interface_, reinterpret_cast<void (*)()>(entry.address), nullptr, values_.data());
    }

    FfiTypes described_;
    std::vector<std::vector<std::byte>> arguments_;
    std::vector<ffi_type*> types_;
    std::vector<void*> values_;
    ffi_cif interface_{};
};

std::unique_ptr<BoundProgram> bind_global(CoreEntries entries, Binding& binding) {
    return std::make_unique<GlobalProgram>(entries, binding);
}

}  // namespace

const Convention kGlobalConvention{kAclRuntime, false, bind_global};

}  // namespace aicsim::sim
