#include "sim/operators/wishes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/launch/inputs.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

using AttributeKind = ascend_c::AttributeDefinition::Kind;

[[noreturn]] void refuse_value(const std::string& name, std::string_view wanted, const std::string& value) {
    throw std::runtime_error(fmt::format("argument `{}` takes {}, not `{}`", name, wanted, value));
}

Dimensions shape_from(const std::string& name, const std::string& value) {
    Dimensions shape;
    for (const std::string& word : split(value, "[](), x")) {
        shape.push_back(whole_number<int64_t>(word).value_or(-1));
        if (shape.back() < 0 || shape.size() > gert::Shape::kMaxDimNum)
            refuse_value(name, "a shape such as 8,1024", value);
    }
    return shape;
}

int type_from(const std::string& name, const std::string& value) {
    if (const ElementType* type = element_type(value)) return type->code;
    std::string names;
    for (const ElementType& type : element_types())
        names += fmt::format("{}{}", names.empty() ? "one of " : ", ", type.name);
    refuse_value(name, names, value);
}

ascend_c::AttributeDefinition attribute_from(ascend_c::AttributeDefinition attribute,
                                             const std::string& value) {
    attribute.text = value;
    attribute.numbers.clear();
    if (attribute.kind == AttributeKind::String) return attribute;
    const bool is_list = attribute.kind >= AttributeKind::ListInt;
    const bool is_real = attribute.kind == AttributeKind::Float || attribute.kind == AttributeKind::ListFloat;
    for (const std::string& word : is_list ? split(value, "[](), ") : Words{value}) {
        const std::optional<Number> number = Number::parse(word);
        if (!number || (!is_real && !number->integer))
            refuse_value(attribute.name,
                         is_list   ? "numbers such as 1,2"
                         : is_real ? "a number"
                                   : "a whole number",
                         value);
        attribute.numbers.push_back(number->real);
    }
    return attribute;
}

// A file of opaque elements, as NumPy saves bfloat16, leaves the type open.
void read_file_of(Wishes::Tensor& tensor, const std::string& path) {
    const NpyHeader header = read_npy_header(path);
    tensor.file = path;
    tensor.shape.emplace(header.shape.begin(), header.shape.end());
    const auto known = std::ranges::find(element_types(), header.type, &ElementType::type);
    if (header.type && known != element_types().end() && !tensor.type) tensor.type = known->code;
}

}  // namespace

Wishes Wishes::read(const Settings& settings, const ascend_c::Definition& definition,
                    const std::vector<std::string>& parameters) {
    Words names;
    for (const auto* tensors : {&definition.inputs, &definition.outputs}) {
        for (const ascend_c::TensorDefinition& tensor : *tensors) names.push_back(tensor.name);
    }
    Wishes wishes{std::vector<Tensor>(names.size())};
    for (size_t i = 0; i < names.size(); ++i) {
        for (const std::string& define : settings.defines) {
            const std::string macro = macro_for("DTYPE_", names[i]);
            if (define.starts_with(macro + '='))
                wishes.tensors[i].type = type_from(macro, define.substr(macro.size() + 1));
        }
    }
    for (const auto& [name, value] : settings.args) {
        const std::string tensor = name.substr(0, name.find('.'));
        size_t place = std::ranges::find(names, tensor) - names.begin();
        if (place == names.size()) place = std::ranges::find(parameters, tensor) - parameters.begin();
        const bool is_tensor = place < names.size() && (names[place] == tensor || place < parameters.size());
        const auto attribute =
            std::ranges::find(definition.attributes, name, &ascend_c::AttributeDefinition::name);
        if (is_tensor && name == tensor + ".shape") {
            wishes.tensors[place].shape = shape_from(name, value);
        } else if (is_tensor && name == tensor + ".dtype") {
            wishes.tensors[place].type = type_from(name, value);
        } else if (is_tensor && name == tensor && value == kNullPointer) {
            wishes.tensors[place].is_absent = true;
        } else if (attribute != definition.attributes.end() && !value.ends_with(".npy")) {
            wishes.attributes[attribute - definition.attributes.begin()] = attribute_from(*attribute, value);
        } else if (name == kTilingKeyName) {
            if (!(wishes.key = whole_number<uint64_t>(value))) refuse_value(name, "a whole number", value);
        } else {
            if (is_tensor && name == tensor && value.ends_with(".npy"))
                read_file_of(wishes.tensors[place], value);
            continue;
        }
        wishes.taken.push_back(name);
    }
    return wishes;
}

std::string text_of(const ascend_c::AttributeDefinition& attribute) {
    if (attribute.kind == AttributeKind::String) return attribute.text;
    return attribute.numbers.empty() ? "[]" : fmt::to_string(fmt::join(attribute.numbers, ","));
}

std::string macro_for(std::string_view prefix, std::string tensor) {
    std::ranges::transform(tensor, tensor.begin(), [](unsigned char c) { return std::toupper(c); });
    return std::string(prefix) + tensor;
}

}  // namespace aicsim::sim
