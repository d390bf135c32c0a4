#include "io/mesh/xml.hpp"

#include <expat.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <new>
#include <utility>

#include "io/encoding.hpp"
#include "io/faults.hpp"
#include "io/mesh/scene_graph.hpp"

namespace graze::detail {
namespace {

class XmlParser {
 public:
  XmlParser() : parser_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), call<&XmlParser::open>, call<&XmlParser::close>);
    XML_SetCharacterDataHandler(parser_.get(), call<&XmlParser::add_text>);
  }

  XmlElement parse(std::string_view text) && {
    // Expat takes sizes as int.
    constexpr std::size_t block_size = 1 << 24;
    for (std::size_t at = 0; at < text.size(); at += block_size) {
      const std::string_view block = text.substr(at, block_size);
      if (XML_Parse(parser_.get(), block.data(), static_cast<int>(block.size()), 0) == 0) {
        pass_on_failure();
        refuse(place() + ": bad XML: " + XML_ErrorString(XML_GetErrorCode(parser_.get())));
      }
    }
    if (XML_Parse(parser_.get(), nullptr, 0, 1) == 0) {
      pass_on_failure();
      refuse(place() + ": the file is cut off");
    }
    return std::move(open_.front().children.front());
  }

 private:
  /// An exception must not unwind through Expat, which is C.
  template <auto Handler, class... Arguments>
  static void call(void* user_data, Arguments... arguments) {
    auto& self = *static_cast<XmlParser*>(user_data);
    if (self.failure_) return;
    try {
      (self.*Handler)(arguments...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), 0);
    }
  }

  /// Throws if the parser stopped for another cause than bad XML.
  void pass_on_failure() const {
    if (failure_) std::rethrow_exception(failure_);
    if (XML_GetErrorCode(parser_.get()) == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
  }

  void open(const char* name, const char** attributes) {
    if (open_.size() > max_nesting) refuse_nesting();
    XmlElement& element = open_.emplace_back();
    element.name = name;
    element.line = XML_GetCurrentLineNumber(parser_.get());
    for (; *attributes != nullptr; attributes += 2) element.attributes[*attributes] = attributes[1];
  }

  void close(const char* /*name*/) {
    open_[open_.size() - 2].children.push_back(std::move(open_.back()));
    open_.pop_back();
  }

  void add_text(const char* text, int size) { open_.back().text.append(text, size); }

  std::string place() const {
    return "line " + std::to_string(XML_GetCurrentLineNumber(parser_.get()));
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::vector<XmlElement> open_ = std::vector<XmlElement>(1);  // The first holds the root.
  std::exception_ptr failure_;
};

}  // namespace

std::string_view XmlElement::attribute(std::string_view key) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? std::string_view() : found->second;
}

const XmlElement* XmlElement::child(std::string_view child_name) const {
  const auto found = std::ranges::find(children, child_name, &XmlElement::name);
  return found == children.end() ? nullptr : &*found;
}

XmlElement parse_xml(std::string_view bytes) {
  std::string storage;
  std::string text = valid_utf8(without_padding(narrowed(bytes, storage)));
  // XML allows nothing before its declaration. Moving blanks past it keeps the line numbers.
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start != std::string::npos && text.compare(start, 5, "<?xml") == 0) {
    const std::size_t end = std::min(text.find('>', start), text.size() - 1) + 1;
    std::rotate(text.begin(), text.begin() + start, text.begin() + end);
  }
  return XmlParser().parse(text);
}

}  // namespace graze::detail
