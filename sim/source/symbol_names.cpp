#include "sim/source/symbol_names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "sim/compile/syntax.hpp"

namespace aicsim::sim {

std::string demangled(const std::string& symbol) {
    if (!symbol.starts_with("_Z")) return symbol;
    const std::unique_ptr<char, void (*)(void*)> text(
        ::abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return text ? text.get() : symbol;
}

std::string plain_name(const std::string& symbol) {
    const std::string signature = demangled(symbol);
    const Tokens tokens(signature);
    const auto parameters = tokens.partner(tokens.size() - 1);
    if (!parameters || *parameters == 0) return symbol;
    return std::string(tokens.text_of({name_ending_at(tokens, *parameters - 1), *parameters}));
}

}  // namespace aicsim::sim
