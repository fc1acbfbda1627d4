// The tools that read users' text, on random soups of the tokens that matter to them.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "sim/compile/conditions.hpp"
#include "sim/compile/launch_syntax.hpp"
#include "sim/text/source_text.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

std::string random_text(std::mt19937& random) {
    static const Words pieces = split(
        R"x(<<<~>>>~>>>(~<~>~(~)~()~[~]~{~}~[aicore]~,~;~::~##~.~...~=~*~k~f(~TADD(~__global__ void k(~static~asm~volatile~)x"
        R"x(__ubuf__~reinterpret_cast<~"MOV %0, PC"~"~'~R"(~/*~*/~//~// pto: %a~\~if~else~1'0~defined~!~&&~#~)x"
        "\n~\n~\\\n~\n#define A~\n#if~\n#ifdef A~\n#elif~\n#else\n~\n#endif\n~\xff",
        "~");
    std::string text;
    for (auto count = random() % 40; count > 0; --count)
        text += pieces[random() % pieces.size()] + (random() % 2 == 0 ? " " : "");
    return text;
}

TEST(Rewriter, KeepsEveryLineOfAnyText) {
    std::mt19937 random(1);
    const std::string name = "soup.cpp";
    for (int round = 0; round < 30000; ++round) {
        const std::string text = random_text(random);
        const Tokens tokens(text);
        ASSERT_EQ(presence_of(tokens, {{"A", {}}}).size(), tokens.size()) << text;
        for (const auto edits :
             {edits_for_any_code, edits_for_device_code, launch_edits_for_device, launch_edits_for_host}) {
            ASSERT_EQ(std::ranges::count(apply_edits(tokens, edits(tokens)), '\n'),
                      std::ranges::count(text, '\n'))
                << text;
        }
        const SourceText source(name, text);
        const SourceText::Position position{static_cast<int>(1 + random() % 4),
                                            static_cast<int>(random() % 30)};
        const Location location = source.locate(position, "TADD");
        ASSERT_LE(location.column + location.length, location.text.size() + 1) << text;
        ASSERT_LE(source.operand_name(position, "TADD", 0).size(), text.size());
    }
}

TEST(Conditions, SettleOnlyWhatIsKnown) {
    const Tokens tokens(R"(
#if defined(OFF) && MYSTERY > 1
unknown
#endif
#if !defined OFF && (VERSION == 220 || MYSTERY)
certain
#else
absent
#endif
#ifdef MYSTERY
possible
#elif VERSION != 310
possible
#else
absent
#endif
#define OFF
#ifdef OFF
possible
#endif)");
    const std::vector<Presence> presence = presence_of(tokens, {{"OFF", {}}, {"VERSION", {true, 220}}});
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].in_directive) continue;
        const Presence expected = tokens[i] == "certain"  ? Presence::Certain
                                  : tokens[i] == "absent" ? Presence::Absent
                                                          : Presence::Possible;
        EXPECT_EQ(presence[i], expected) << "line " << tokens[i].line;
    }
}

}  // namespace
}  // namespace aicsim::sim
