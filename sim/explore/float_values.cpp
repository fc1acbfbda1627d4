#include "sim/explore/float_values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "isa/numbers/floats.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

constexpr size_t kMostLiterals = 24;
constexpr std::array kUsualFloats{0.0, 1.0, 2.0, -1.0, 1e3, -1e3, 1e-3, 1e9, -1e9, 1e-9};

// From the text, since the sign of an exponent ends a token.
std::optional<double> value_of_literal(const Tokens& tokens, size_t at) {
    const bool is_exponent = tokens[at - 2].kind == Token::Kind::Number && tokens[at - 2].text.ends_with('e');
    if (tokens[at].kind != Token::Kind::Number || tokens[at].text.starts_with("0x") || is_exponent)
        return std::nullopt;
    const std::string_view text = tokens.text().substr(tokens.offset_of(at));
    double value = 0;
    const bool is_read = std::from_chars(text.begin(), text.end(), value).ec == std::errc();
    return is_read ? std::optional(value) : std::nullopt;
}

void add_once(std::vector<double>& values, double value) {
    if (values.size() < kMostLiterals && std::ranges::count(values, value) == 0) values.push_back(value);
}

}  // namespace

const std::vector<FloatValues::Literal>& FloatValues::literals() {
    if (literals_) return *literals_;
    literals_.emplace();
    std::set<std::string_view> seen;
    for (const CompiledKernel& object : kernel_.file.objects) {
        for (const UserFile& file : object.files) {
            if (file.is_library || !seen.insert(file.name).second) continue;
            const Tokens tokens(file.text);
            for (size_t i = 0; i < tokens.size(); ++i) {
                const std::optional<double> value = value_of_literal(tokens, i);
                if (!value) continue;
                const SourceLine line{file.name, tokens[i].line};
                const bool is_float = tokens[i].text.find_first_of(".eE") != std::string_view::npos;
                const double signed_value = tokens[i - 1] == "-" ? -*value : *value;
                literals_->push_back({line, signed_value, is_float});
                const auto divisor = tokens[i + 1] == "/" ? value_of_literal(tokens, i + 2) : std::nullopt;
                if (divisor.value_or(0) != 0) literals_->push_back({line, signed_value / *divisor, is_float});
            }
        }
    }
    return *literals_;
}

std::vector<Choice> FloatValues::choices(const Space& space, const Choice& from, const InputKey& key,
                                         const std::set<SourceLine>& lines) {
    std::vector<double> written;
    for (const Literal& literal : literals()) {
        if (lines.contains(literal.line)) add_once(written, literal.value);
    }
    std::vector<double> on_lines = written;
    for (const Literal& literal : literals()) {
        if (literal.is_written_as_float && !lines.empty()) add_once(written, literal.value);
    }

    std::vector<double> values = written;
    // A double may be compared with a float's literal.
    for (const double value : space.type_of(key) == isa::Type::F64 ? written : std::vector<double>{})
        values.push_back(static_cast<float>(value));
    values.insert(values.end(), kUsualFloats.begin(), kUsualFloats.end());
    // A bound may be compared with a multiple or a sum of the input.
    for (const double a : on_lines) {
        for (const double b : std::span(on_lines).first(std::min<size_t>(on_lines.size(), 4))) {
            if (a != b) values.insert(values.end(), {(a + b) / 2, a - b, a + b, b != 0 ? a / b : 0});
        }
    }
    // An untyped slot holds a float in its low half.
    const isa::Type type = space.is_real(key) ? space.type_of(key) : isa::Type::F32;
    std::vector<Choice> all;
    for (const double value : values) {
        if (!std::isfinite(isa::decode_float(type, isa::encode_float(type, value)))) continue;
        all.push_back(space.is_real(key) ? space.with_real(from, key, value)
                                         : space.with_bits(from, key, isa::encode_float(type, value)));
    }
    for (const double value : space.range(key) == nullptr ? written : std::vector<double>{}) {
        for (const int next : {1, -1}) {
            const uint64_t bits = isa::encode_float(type, value) + next;
            if (value != 0 && std::isfinite(isa::decode_float(type, bits)))
                all.push_back(space.with_bits(from, key, bits));
        }
    }
    return all;
}

std::vector<InputKey> floats_within(const Space& space, const InputKey& key) {
    if (!space.is_untyped(key) || space.is_real(key)) return {};
    if (key.field == InputKey::Field::Value) return {key};
    std::vector<InputKey> floats;
    const auto [begin, end] = space.span_of(key);
    for (const isa::Type type : {isa::Type::F32, isa::Type::F64}) {
        for (uint64_t offset = begin; offset < end; ++offset) {
            const InputKey member{key.slot, InputKey::Field::Member, offset, type};
            if (offset % isa::size_of(type) == 0 && space.is_free(member)) floats.push_back(member);
        }
    }
    return floats;
}

}  // namespace aicsim::sim
