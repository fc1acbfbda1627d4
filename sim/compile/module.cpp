#include "sim/compile/module.hpp"

#include <cstdlib>
#include <filesystem>
#include <span>

#include "sim/compile/cache_folder.hpp"

// A sequence of fields, each its length in decimal, a colon and its bytes.
namespace aicsim::sim {
namespace {

// Format 2 ends before the traits of the builds, format 3 before the file, and format 4 before auto-sync.
constexpr std::array<std::string_view, 4> kFormats{"aicsim module 2", "aicsim module 3", "aicsim module 4",
                                                   "aicsim module 5"};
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
        if (std::ranges::count(kFormats, format_) == 0)
            throw std::runtime_error("the program was built by another version of aicsim; build it again");
    }

    std::string text() {
        char* colon = nullptr;
        const size_t length = std::strtoull(at_, &colon, 10);
        at_ = colon + 1 + length;
        return {colon + 1, length};
    }

    size_t number() { return std::stoull(text()); }
    [[nodiscard]] const std::string& format() const { return format_; }

private:
    const char* at_;
    std::string format_;
};

}  // namespace

void note_origin(Module& module, const CompileRequest& request) {
    const auto absolute = [](const std::string& path) {
        return std::filesystem::absolute(path).lexically_normal();
    };
    module.file = absolute(request.file);
    module.defines = request.defines;
    for (const std::string& given : request.include_folders) {
        const std::string folder = absolute(given) / "";
        const auto supplies = [&](const CompiledKernel& object) {
            return std::ranges::any_of(std::span(object.files).subspan(1), [&](const UserFile& file) {
                return absolute(file.name).string().starts_with(folder);
            });
        };
        if (std::ranges::any_of(module.objects, supplies)) module.include_folders.push_back(folder);
    }
}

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
    body += field(module.file);
    for (const auto* list : {&module.defines, &module.include_folders}) {
        body += number_field(list->size());
        for (const std::string& item : *list) body += field(item);
    }
    for (const CompiledKernel& object : module.objects)
        body += number_field(object.build.has_auto_sync ? 1 : 0);
    return field(kFormats.back()) + field(content_hash(body)) + body;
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
    if (reader.format() == kFormats[0]) return module;
    for (CompiledKernel& object : module.objects) {
        for (const auto trait : kTraits) object.build.*trait = reader.number() != 0;
    }
    if (reader.format() == kFormats[1]) return module;
    module.file = reader.text();
    for (auto* list : {&module.defines, &module.include_folders}) {
        list->resize(reader.number());
        for (std::string& item : *list) item = reader.text();
    }
    if (reader.format() == kFormats[2]) return module;
    for (CompiledKernel& object : module.objects) object.build.has_auto_sync = reader.number() != 0;
    return module;
}

}  // namespace aicsim::sim
