#include "sim/compile/module.hpp"

#include <cstdlib>

#include "sim/compile/cache_folder.hpp"

// A sequence of fields, each its length in decimal, a colon and its bytes.
namespace aicsim::sim {
namespace {

constexpr std::string_view kFormat = "aicsim module 3";
// It ends before the traits of the builds.
constexpr std::string_view kEarlierFormat = "aicsim module 2";

constexpr std::array kTraits{&models::Build::discards_scalar_cache, &models::Build::inserts_dcci,
                             &models::Build::frees_vector_stack, &models::Build::frees_api_scratch,
                             &models::Build::is_for_one_kind_of_core};

std::string field(std::string_view bytes) {
    return std::to_string(bytes.size()).append(":").append(bytes);
}

std::string number_field(size_t number) {
    return field(std::to_string(number));
}

class Reader {
public:
    explicit Reader(const char* packed) : at_(packed), format_(text()) {
        if (format_ != kFormat && format_ != kEarlierFormat)
            throw std::runtime_error("the program was built by another version of aicsim; build it again");
    }

    std::string text() {
        char* colon = nullptr;
        const size_t length = std::strtoull(at_, &colon, 10);
        at_ = colon + 1 + length;
        return {colon + 1, length};
    }

    size_t number() { return std::stoull(text()); }
    [[nodiscard]] bool is_current() const { return format_ == kFormat; }

private:
    const char* at_;
    std::string format_;
};

}  // namespace

std::string pack(const Module& module) {
    std::string body = number_field(isa::index_of(module.arch)) + field(module.arch_reason) +
                       number_field(module.objects.size());
    for (const CompiledKernel& object : module.objects) {
        body += field(object.object) + number_field(isa::index_of(object.kind)) + field(object.key) +
                number_field(object.files.size());
        for (const UserFile& file : object.files)
            body += field(file.compiled_as) + field(file.name) + field(file.text) +
                    number_field(file.is_library ? 1 : 0);
    }
    for (const CompiledKernel& object : module.objects) {
        for (const auto trait : kTraits) body += number_field(object.build.*trait ? 1 : 0);
    }
    return field(kFormat) + field(content_hash(body)) + body;
}

std::string packed_key(const char* packed) {
    return Reader(packed).text();
}

Module unpack(const char* packed) {
    Reader reader(packed);
    reader.text();
    Module module{static_cast<isa::Arch>(reader.number()), reader.text()};
    module.objects.resize(reader.number());
    for (CompiledKernel& object : module.objects) {
        object = {reader.text(), static_cast<isa::CoreKind>(reader.number()), reader.text()};
        object.files.resize(reader.number());
        for (UserFile& file : object.files)
            file = {reader.text(), reader.text(), reader.text(), reader.number() != 0};
    }
    if (!reader.is_current()) return module;
    for (CompiledKernel& object : module.objects) {
        for (const auto trait : kTraits) object.build.*trait = reader.number() != 0;
    }
    return module;
}

}  // namespace aicsim::sim
