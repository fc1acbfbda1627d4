#include "sim/source/symbol_names.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstdlib>
#include <memory>

#include "sim/text/syntax.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

using isa::Type;

struct NumberClass {
    Type type;
    std::string_view enumerator, class_template, alias;

    [[nodiscard]] std::string numbered_name() const {
        return fmt::format("{}<(aicsim::abi::Type){}>", class_template, isa::index_of(type));
    }
};

constexpr NumberClass kNumberClasses[] = {
    {Type::F16, "F16", "Float16", "half"},
    {Type::BF16, "BF16", "Float16", "bfloat16_t"},
    {Type::F8E4M3, "F8E4M3", "Opaque8", "float8_e4m3_t"},
    {Type::F8E5M2, "F8E5M2", "Opaque8", "float8_e5m2_t"},
    {Type::F8E8M0, "F8E8M0", "Opaque8", "float8_e8m0_t"},
    {Type::HiF8, "HiF8", "Opaque8", "hifloat8_t"},
    {Type::PackedF4E2M1, "PackedF4E2M1", "Opaque8", "float4_e2m1x2_t"},
    {Type::PackedF4E1M2, "PackedF4E1M2", "Opaque8", "float4_e1m2x2_t"},
};

std::string with_aliases(std::string text) {
    for (const NumberClass& number : kNumberClasses) {
        replace_all(text, "aicsim::" + number.numbered_name() + " >", std::string(number.alias) + '>');
        replace_all(text, "aicsim::" + number.numbered_name(), std::string(number.alias));
    }
    return text;
}

}  // namespace

std::string demangled(const std::string& symbol) {
    if (!symbol.starts_with("_Z")) return symbol;
    const std::unique_ptr<char, void (*)(void*)> text(
        ::abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return text ? with_aliases(text.get()) : symbol;
}

std::string plain_name(const std::string& symbol) {
    const std::string signature = demangled(symbol);
    const Tokens tokens(signature);
    const auto parameters = tokens.partner(tokens.size() - 1);
    if (!parameters || *parameters == 0) return symbol;
    return std::string(tokens.text_of({name_ending_at(tokens, *parameters - 1), *parameters}));
}

// The name is Z, the function's encoding, E and the type's own name. An unmangled function has no parameters
// there.
std::string enclosing_symbol(std::string_view local_type) {
    const std::string encoding(local_type.substr(1, local_type.rfind('E') - 1));
    char* name = nullptr;
    const size_t length = std::strtoul(encoding.c_str(), &name, 10);
    return std::string_view(name).size() == length ? name : "_Z" + encoding;
}

std::optional<Type> number_class(std::string_view name) {
    for (const NumberClass& number : kNumberClasses) {
        const std::string spelled =
            fmt::format("{}<aicsim::abi::Type::{}>", number.class_template, number.enumerator);
        if (name == spelled || name == number.numbered_name()) return number.type;
    }
    return std::nullopt;
}

}  // namespace aicsim::sim
