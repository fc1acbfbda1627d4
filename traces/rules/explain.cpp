#include "traces/explain.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "traces/rules/catalogue.hpp"
#include "traces/text/page.hpp"

namespace aicsim::traces {
namespace {

constexpr size_t kProseWidth = 96;

std::string_view severity_of(const RuleEntry& rule) {
    return sim::kSeverityNames.at(isa::index_of(rule.severity));
}

void put_section(Page& page, std::string_view heading, std::string_view prose) {
    page.separate();
    page.put(Ink::Bold, heading).end_line();
    page.put_indented(wrapped(prose, kProseWidth), 2);
}

// The side of the example's diff whose own lines begin with `sign`.
void put_example(Page& page, std::string_view diff, char sign, Ink ink) {
    while (!diff.empty()) {
        const std::string_view line = diff.substr(0, diff.find('\n'));
        diff.remove_prefix(std::min(line.size() + 1, diff.size()));
        if (line.starts_with(' ')) page.put("    ").put(line.substr(1)).end_line();
        if (line.starts_with(sign)) page.put(ink, fmt::format("  {} {}", sign, line.substr(1))).end_line();
    }
}

void put_rule(Page& page, const RuleEntry& rule) {
    page.put(ink_of(rule.severity), fmt::format("{}[{}]", severity_of(rule), rule.name));
    page.put(Ink::Bold, fmt::format(": {}", rule.summary)).end_line();
    put_section(page, "On the device", rule.meaning);
    put_section(page, "Faulty example", "");
    put_example(page, rule.example, '-', Ink::Red);
    put_section(page, "Fix", rule.fix);
    page.separate();
    put_example(page, rule.example, '+', Ink::Green);
    page.separate();
    page.put(Ink::Faint, wrapped(kExampleSetting, kProseWidth)).end_line();
}

void put_summary(Page& page, const RuleEntry& rule) {
    page.put("  ").put(Ink::Bold, fmt::format("{:<21}", rule.name)).put(rule.summary).end_line();
}

void put_index(Page& page) {
    put_section(page, "Rules", "");
    for (const RuleEntry& rule : rule_catalogue()) put_summary(page, rule);
    page.separate();
    page.put("`aicsim explain` takes a rule, or a device's code such as 0x800 or 507018.").end_line();
}

std::optional<uint64_t> number_in(std::string_view text) {
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    if (hexadecimal) text.remove_prefix(2);
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, hexadecimal ? 16 : 10);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// A word of errcode may have several bits set.
bool matches(const DeviceCode& code, std::string_view topic) {
    const auto number = number_in(topic);
    if (!number) return false;
    const bool masks = code.code.starts_with("0x") && topic.find_first_of("xX") != std::string_view::npos;
    return masks ? (*number & number_in(code.code).value_or(0)) != 0 : number == number_in(code.code);
}

void put_code(Page& page, const DeviceCode& code) {
    page.separate();
    page.put(Ink::Bold, code.code)
        .format(" ({}): {}. The rules behind it:", code.origin, code.meaning)
        .end_line();
    for (const std::string_view name : code.rules) put_summary(page, *find_rule(name));
}

[[noreturn]] void reject(std::string_view topic) {
    std::string names;
    for (const RuleEntry& rule : rule_catalogue())
        names += fmt::format("{}{}", names.empty() ? "" : ", ", rule.name);
    throw std::runtime_error(
        fmt::format("`{}` is neither a rule nor a known device code. The rules are {}", topic, names));
}

std::string link_to(std::string_view rule) {
    return fmt::format("[`{0}`](#{0})", rule);
}

}  // namespace

std::string explain(std::string_view topic, TextStyle style) {
    Page page(style);
    if (topic.empty()) put_index(page);
    if (const RuleEntry* rule = find_rule(topic)) put_rule(page, *rule);
    for (const DeviceCode& code : device_codes()) {
        if (matches(code, topic)) put_code(page, code);
    }
    std::string text = page.take();
    if (text.empty()) reject(topic);
    return text;
}

std::string rules_manual() {
    constexpr size_t kWidth = 110;
    std::string text = "# Rules\n\n<!-- Made by `aicsim explain --markdown` from traces/rules/. -->\n\n";
    text += wrapped(
        "An **error** is something that the hardware's manual forbids and that nothing shows to be "
        "safe, or that has been seen to fail on a device. A **warning** is something that the manual "
        "does not promise but that working kernels rely on, or that only some invented inputs show. "
        "A **note** is advice. `aicsim explain RULE` prints the same text as this page.",
        kWidth);
    text += "\n\n| Rule | Usual severity | Fires when |\n|---|---|---|\n";
    for (const RuleEntry& rule : rule_catalogue()) {
        text += fmt::format("| {} | {} | {} |\n", link_to(rule.name), severity_of(rule), rule.summary);
    }
    text +=
        '\n' +
        wrapped(fmt::format("{} Lines with `-` are faulty, and lines with `+` fix them.", kExampleSetting),
                kWidth) +
        '\n';
    for (const RuleEntry& rule : rule_catalogue()) {
        text += fmt::format("\n## {}\n\n{}\n\n```diff\n{}\n```\n\n{}\n", rule.name,
                            wrapped(rule.meaning, kWidth), rule.example, wrapped(rule.fix, kWidth));
    }
    text +=
        "\n## Device codes\n\nThe bits of errcode are those of a2a3. `aicsim explain` also takes a word with "
        "several bits set.\n\n| Code | From | Meaning | Rules |\n|---|---|---|---|\n";
    for (const DeviceCode& code : device_codes()) {
        std::string links;
        for (const std::string_view rule : code.rules) links += (links.empty() ? "" : ", ") + link_to(rule);
        text += fmt::format("| `{}` | {} | {} | {} |\n", code.code, code.origin, code.meaning, links);
    }
    return text;
}

}  // namespace aicsim::traces
