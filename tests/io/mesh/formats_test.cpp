#include <cmath>
#include <cstdint>

#include "io/encoding.hpp"
#include "io/mesh/file_text.hpp"

namespace graze::test {
namespace {

using namespace detail;
using std::endian;
using testing::HasSubstr;

// Every sample holds these two triangles.
const std::vector<Triangle> sample_triangles{{{{0, 0, 0}, {1.5, 0, 0}, {1.5, 2, 0}}},
                                             {{{0, 0, 0}, {1.5, 2, 0}, {0, 2, -3}}}};
const std::string vertex_lines = "0 0 0\n1.5 0 0\n1.5 2 0\n0 2 -3\n";
const std::string face_lines = "3 0 1 2\n3 0 2 3\n";

const std::string obj = "v 0 0 0\nv 1.5 0 0\nv 1.5 2 0\nv 0 2 -3\nf 1 2 3\nf 1 3 4\n";
const std::string off = "OFF\n4 2 0\n" + vertex_lines + face_lines;
const std::string ply_header =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n";
const std::string ply = ply_header + vertex_lines + face_lines;
const std::string stl =
    "solid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 1.5 2 0\n"
    "endloop\nendfacet\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 2 0\n"
    "vertex 0 2 -3\nendloop\nendfacet\nendsolid\n";

std::string binary_vertices(endian order) {
  return packed(order, 0.F, 0.F, 0.F, 1.5F, 0.F, 0.F, 1.5F, 2.F, 0.F, 0.F, 2.F, -3.F);
}

std::string binary_stl(std::string title, std::uint32_t count = 2) {
  title.resize(80, ' ');
  std::string bytes = title + packed(endian::little, count);
  for (const Triangle& triangle : sample_triangles) {
    bytes += packed(endian::little, NAN, NAN, NAN);
    for (const Point& corner : triangle) {
      for (int i = 0; i < 3; ++i) bytes += packed(endian::little, static_cast<float>(corner[i]));
    }
    bytes += "\xff\x7f";
  }
  return bytes;
}

std::string binary_ply(endian order) {
  const char* format = order == endian::big ? "binary_big_endian" : "binary_little_endian";
  return replaced(ply_header, "ascii", format) + binary_vertices(order) +
         packed(order, '\3', 0, 1, 2, '\3', 0, 2, 3);
}

std::string binary_off(endian order, const std::string& colour) {
  return "OFF BINARY\n" + packed(order, 4, 2, 0) + binary_vertices(order) +
         packed(order, 3, 0, 1, 2) + colour + packed(order, 3, 0, 2, 3) + colour;
}

struct Sample {
  Reader read;
  std::string bytes;
};

const std::vector<Sample> text_samples{
    {read_obj, obj}, {read_off, off}, {read_ply, ply}, {read_stl, stl}};
const std::vector<Sample> binary_samples{
    {read_stl, binary_stl("made by a test")},
    {read_stl, binary_stl("solid, yet binary")},
    {read_ply, binary_ply(endian::little)},
    {read_ply, binary_ply(endian::big)},
    {read_off, binary_off(endian::big, packed(endian::big, 0))},
    {read_off, binary_off(endian::big, packed(endian::big, 3, 1.F, 0.F, 1.F))},
    {read_off, binary_off(endian::little, "")}};

void expect_sample(const Reader& read, const std::string& bytes) {
  ASSERT_EQ(refusal(read, bytes), "(accepted)") << bytes;
  EXPECT_EQ(triangles_of(read(bytes)), sample_triangles) << bytes;
}

template <class Unit>
std::string widened(const std::string& text, endian order, bool has_mark) {
  std::string bytes = has_mark ? packed(order, Unit{0xfeff}) : "";
  for (const char c : text) bytes += packed(order, static_cast<Unit>(c));
  return bytes;
}

TEST(Formats, ReadTextAsPeopleSaveIt) {
  for (const auto& [read, text] : text_samples) {
    std::string upper_case = text;
    for (char& c : upper_case) c = static_cast<char>(std::toupper(c));
    for (const std::string& form :
         {text, upper_case, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
          replaced(text, "\n", " \n\n  "), replaced(text, " ", "\t "), "\xef\xbb\xbf" + text,
          replaced(text, "\n", " # caf\xe9 C:\\\n"), replaced(text, "1.5", "+1.5E+00"),
          replaced(text, "1.5", ".15e001"), text.substr(0, text.size() - 1), "\n" + text,
          text + std::string(600, '\0'), text + "\x1a", widened<char16_t>(text, endian::big, true),
          widened<char16_t>(text, endian::little, true),
          widened<char16_t>(text, endian::little, false),
          widened<char32_t>(text, endian::little, true)}) {
      expect_sample(read, form);
    }
  }
}

TEST(Formats, ReadBinaryWithOrWithoutPadding) {
  for (const auto& [read, bytes] : binary_samples) {
    for (const std::string& padding :
         {std::string(), std::string("\r\n"), std::string(100, '\0')}) {
      expect_sample(read, bytes + padding);
    }
  }
}

TEST(Formats, KeepEveryDigitOfSurveyCoordinates) {
  for (const auto& [read, text] : text_samples) {
    EXPECT_EQ(read(replaced(text, "1.5", "5432109.123456789")).vertices[1][0], 5432109.123456789);
    EXPECT_EQ(read(replaced(text, "1.5", "1e-999")).vertices[1][0], 0);
  }
}

TEST(Formats, RefuseWhatIsNoCoordinate) {
  const std::array<std::string, 4> lines{"line 2: ", "line 4: ", "line 11: ", "line 5: "};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const char* ending : {"\n", "\r\n", "\r"}) {
      expect_refusals(text_samples[i].read, replaced(text_samples[i].bytes, "\n", ending),
                      {{"1.5", "1,5", lines[i] + "'1,5' is not a number: write decimals with a"},
                       {"1.5", "nan", lines[i] + "a vertex coordinate is NaN"},
                       {"1.5", "-Inf", lines[i] + "a vertex coordinate is infinite"},
                       {"1.5", "1e999", lines[i] + "a vertex coordinate is infinite"},
                       {"1.5", "1e61", lines[i] + "a vertex coordinate is beyond the limit"},
                       {"1.5 0 0", "1.5 0 1.#QNAN", lines[i] + "'1.#QNAN' is not a number"},
                       {"1.5 0 0", "1.5 0", lines[i] + "a number is missing"},
                       {"1.5", "+-1", lines[i] + "'+-1' is not"},
                       {"1.5", "1.5\x1b[2J", lines[i] + "'1.5\\x1b[2J' is not"}});
    }
  }
  for (const auto& [read, bytes] : binary_samples) {
    const std::string spoilt =
        replaced(replaced(bytes, packed(endian::big, -3.F), packed(endian::big, NAN)),
                 packed(endian::little, -3.F), packed(endian::little, NAN));
    EXPECT_THAT(refusal(read, spoilt), HasSubstr("NaN"));
  }
}

TEST(Formats, RefuseAFileCutOffAnywhere) {
  for (const auto& [read, bytes] : binary_samples) expect_every_cut_refused(read, bytes);
  expect_every_cut_refused(read_off, off);
  expect_every_cut_refused(read_ply, ply);
  expect_every_cut_refused(read_stl, stl);
  EXPECT_EQ(refusal(read_stl, stl.substr(0, stl.size() - 9)),
            "line 15: the file is cut off before 'endsolid'");
}

TEST(Formats, SurviveDamage) {
  for (const auto& [read, bytes] : text_samples) expect_damage_survived(read, bytes, 1000);
  for (const auto& [read, bytes] : binary_samples) expect_damage_survived(read, bytes, 1000);
}

TEST(Obj, ReadsEveryFormOfFaceAndVertex) {
  expect_sample(read_obj, replaced(obj, "f 1 3 4", "f -4/1 -2//7 -1/2/3"));
  expect_sample(read_obj, replaced(obj, "f 1 3 4", "f 1\\\r\n3 \\ \n4"));
  expect_sample(read_obj, replaced(obj, "1.5 2 0", "1.5 2 0 0.5"));
  expect_sample(read_obj, replaced(obj, "1.5 2 0", "1.5 2. 0.# a comment"));
  expect_sample(read_obj, "4 2\nvn 0 0 1\nvt 0 0\nl 1 2\nusemtl v\n\xe9t\xe9\n" + obj);
  expect_sample(read_obj, "f 1 2 3\nf 1 3 4\n" + obj.substr(0, obj.find('f')));
}

TEST(Obj, RefusesFaults) {
  expect_refusals(
      read_obj, obj,
      {{"f 1 2 3", "f 1 2 5", "line 5: vertex index 5 is out of range"},
       {"f 1 2 3", "f 0 1 2", "line 5: vertex index 0"},
       {"f 1 2 3", "f 1 2 -5", "line 5: vertex index -5"},
       {"f 1 2 3", "f 1 2 4294967297", "line 5: vertex index 4294967297"},
       {"f 1 2 3", "f 1 2 99999999999999999999", "out of range"},
       {"f 1 2 3", "f 1 2 3.5", "line 5: expected a whole number"},
       {"f 1 2 3", "f 1 2 3/1,4/1", "line 5: expected a whole number"},
       {"f 1 2 3", "f 1 2", "line 5: a face needs at least 3 corners"},
       {"f 1 3 4\n", "f 1 3", "line 6: the file is cut off"},
       {"f 1 3 4\n", "f 1/1 3/3 4", "line 6: the file is cut off"},
       {"f 1 3 4\n", "f 1 3 4 \\\n", "line 6: the file is cut off"},
       {"\nv 0 2", " v 0 2", "line 3: 'v' is not a number"},
       {"v 0 2", "v\xc2\xa0 0 2", "line 4: 'v\\xc2\\xa0' is not a statement"},
       {"v 0 2", std::string(9, '\0'), "line 4: found a NUL byte"},
       {"f 1 3 4", "o lid\nsurf 0 1 0 1 1 3 4", "line 7: free-form surfaces are not read"},
       {"f ", "l ", "no faces"}});
}

TEST(Stl, ReadsOddNormalsAndRefusesFaults) {
  expect_sample(read_stl, replaced(stl, "normal 0 0 1", "normal -1.#IND nan -nan(ind)"));
  expect_sample(read_stl, replaced(stl, " normal 0 0 1", ""));
  expect_refusals(read_stl, stl,
                  {{"vertex 0 2 -3\n", "", "line 13: expected 'vertex'"},
                   {"0 2 -3", "0 2 -3 4", "line 13: expected 'endloop', but found '4'"},
                   {"solid s", "<html>", "line 1: expected 'solid'"}});
  EXPECT_THAT(refusal(read_stl, binary_stl("solid", 0xffffffff)), HasSubstr("could hold"));
}

TEST(Stl, TellsUncountedTrianglesFromPaddingAndNotes) {
  for (std::size_t size = 0; size <= 120; ++size) {
    for (const char fill : {'\0', '\n'}) {
      const std::string padding(size, fill);
      EXPECT_THAT(refusal(read_stl, binary_stl("solid", 1) + padding), HasSubstr("more data than"));
      expect_sample(read_stl, binary_stl("solid") + "Saved by a test" + padding);
    }
  }
}

TEST(Stl, CountsTheTrianglesOfAFileWhoseCountIsZero) {
  const std::string bytes = binary_stl("solid, streamed", 0);
  for (const std::size_t padding : {0, 2, 50, 120})
    expect_sample(read_stl, bytes + std::string(padding, '\0'));
  EXPECT_THAT(refusal(read_stl, bytes.substr(0, bytes.size() - 9)), HasSubstr("cut off"));
}

TEST(Stl, ReadsClosingWordsInTwoParts) {
  expect_sample(read_stl, replaced(stl, "end", "END "));
  expect_refusals(read_stl, stl, {{"endloop", "end facet", "line 7: expected 'endloop'"}});
}

TEST(Off, ReadsEveryHeaderAndRefusesFaults) {
  for (const char* header : {"OFF", "OFF ", "STCNOFF\n", "# no keyword\n"}) {
    expect_sample(read_off, replaced(off, "OFF\n", header));
  }
  expect_refusals(read_off, off,
                  {{"4 2 0", "4000000000 2 0", "line 2: the count of vertices is 4000000000, more"},
                   {"4 2 0", "4 -2 0", "negative"},
                   {"4 2 0", "4 1 0", "line 8: the file holds more data"},
                   {"3 0 2 3", "3 0 2 4", "line 8: vertex index 4 is out of range"},
                   {"3 0 2 3", "2000000000 0 2 3", "line 8: the count of corners"},
                   {"OFF", "4OFF", "three-dimensional"}});
}

TEST(Off, ReadsValuesInFreeFormat) {
  expect_sample(read_off, replaced(off, "\n", " "));
  expect_sample(read_off, replaced(off, " ", "\n"));
  expect_sample(read_off, replaced(off, "0 0 0\n", "0 0 0  "));
  expect_sample(read_off, replaced(off, "3 0 1 2\n", "3 0\n1 # a comment\n2 0.5 0.5 1\n"));
  expect_sample(read_off, "NOFF 4 2 0 " + replaced(vertex_lines, "\n", " 0 0 1 ") + face_lines);
}

TEST(Off, PassesOverPointsAndEdges) {
  expect_sample(read_off, replaced(off, "4 2 0", "4 4 0") + "2 0 1 1.0 0 0\n1 3\n");
  expect_refusals(read_off, off, {{"3 0 2 3", "0", "line 8: a face has no corners"}});
}

TEST(Off, NeverMakesUpForALostValueWithThoseThatFollow) {
  const std::string body = vertex_lines + "3 2 1 0\n3 1 2 3\n3 3 2 1\n";
  for (std::size_t at = body.find(' '); at != std::string::npos; at = body.find(' ', at + 1)) {
    const std::string rest = body.substr(0, at) + body.substr(body.find_first_of(" \n", at + 1));
    EXPECT_NE(refusal(read_off, "OFF\n4 3 0\n" + rest), "(accepted)") << rest;
  }
}

TEST(Ply, PassesOverStrayValuesAfterAFace) {
  expect_sample(read_ply, replaced(ply, "3 0 1 2", "3 0 1 2 255 0 0.5"));
  expect_refusals(read_ply, ply, {{"3 0 1 2", "3 0 1 2 red", "line 14: 'red' is not a number"}});
}

TEST(Ply, ReadsStripsAndFacesBeforeVertices) {
  const std::string faces = "element face 2\nproperty list uchar int vertex_indices\n";
  expect_sample(read_ply, replaced(replaced(ply_header, faces, ""), "1.0\n", "1.0\n" + faces) +
                              face_lines + vertex_lines);
  const FileMesh strips = read_ply(replaced(ply_header, "face 2", "tristrips 1") + vertex_lines +
                                   "8 1 2 0 3 -1 0 1 3\n");
  EXPECT_EQ(strips.triangles, (std::vector<IndexTriangle>{{1, 2, 0}, {0, 2, 3}, {0, 1, 3}}));
}

TEST(Ply, RefusesFaults) {
  expect_refusals(read_ply, ply,
                  {{"vertex 4", "vertex 4000000000", "more than the file could hold"},
                   {"face 2", "face 1", "line 15: the file holds more data"},
                   {"3 0 2 3", "3 0 2 -1", "line 15: vertex index -1 is out of range"},
                   {"3 0 2 3", "3 0 2 2.5", "line 15: an index or count is not a whole number"},
                   {"1.5 2 0", "1.5 2 0 1", "line 12: the line has more values"},
                   {"float z", "float w", "x, y and z"},
                   {"float z", "real z", "line 6: 'real' is not a PLY type"},
                   {"vertex_indices", "corners", "vertex_indices"},
                   {"end_header", "element void 99999999999999\nend_header", "no properties"}});
}

TEST(Encoding, EveryFormOfUnicodeReadsWithOrWithoutAMark) {
  for (const std::string text :
       {"{}", "\r\nOFF\r\n", "#\r\n# x\r\n", "\t\t{\"a\": 1}", "v 0 0 0\n"}) {
    for (const endian order : {endian::big, endian::little}) {
      for (const bool has_mark : {false, true}) {
        EXPECT_EQ(utf8_text(widened<char16_t>(text, order, has_mark)), text);
        EXPECT_EQ(utf8_text(widened<char32_t>(text, order, has_mark) + "\x1a"), text);
      }
    }
  }
  EXPECT_EQ(utf8_text(packed(endian::little, u'#', u' ', u'月', u'月', u'月', u'月')),
            "# 月月月月");
  EXPECT_EQ(utf8_text("o Geh\xe4use"), "o Gehäuse");
  EXPECT_EQ(utf8_text(""), "");
}

TEST(Encoding, RefusesWideTextWithNarrowLinesAppended) {
  const std::string start = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  for (const endian order : {endian::big, endian::little}) {
    for (const std::string& wide :
         {widened<char16_t>(start, order, true), widened<char16_t>(start + "# end", order, false),
          widened<char32_t>(start, order, true)}) {
      for (const std::string more : {"f 3 2 1", "f -1 -2 -3\r\n", "v 0 0 1\nf 1 2 4\n"})
        EXPECT_THAT(refusal(read_obj, wide + more), HasSubstr("one encoding")) << more;
    }
    // Both bytes of each of these ideographs are ASCII, and some are line ends or blanks.
    const std::string remark = packed(order, u'#', u'上', u'不', u'传', u'上', u'不', u'月');
    EXPECT_EQ(refusal(read_obj, widened<char16_t>(start, order, true) + remark), "(accepted)");
  }
}

TEST(Encoding, NamesBecomeValidUtf8) {
  EXPECT_EQ(valid_utf8("caf\xc3\xa9"), "caf\xc3\xa9");
  EXPECT_EQ(valid_utf8("caf\xe9"), "caf\xc3\xa9");
  EXPECT_EQ(valid_utf8("\xc0\x80"), "À€");
  std::string storage;
  EXPECT_EQ(narrowed(packed(endian::big, u'\xfeff', u'\x6708', u'\xd83d', u'\xde00'), storage),
            "\xe6\x9c\x88\xf0\x9f\x98\x80");
}

}  // namespace
}  // namespace graze::test
