#include "frontend/csharp/syntax/Parser.h"
#include "frontend/csharp/syntax/Grammar.h"

#include <tree_sitter/api.h>

namespace dcc::csharp {

static constexpr unsigned kDeepestTree = 4000;
static constexpr unsigned kDeepestType = 200;
static constexpr StringRef kMemberPrefix = "class C{";

/// A part of a file, with the text around it that makes a whole program.
struct Parser::Piece {
  const File &file;
  unsigned begin, end;
  StringRef prefix, suffix;

  [[nodiscard]] unsigned toFile(unsigned offset) const {
    return std::min<unsigned>(end, begin + offset - std::min<unsigned>(offset, prefix.size()));
  }
};

/// Where a declaration starts and ends, as its brackets tell.
struct Parser::Extent {
  Extent(StringRef code, unsigned start) : begin(start), end(start) {
    while (end < code.size() && code[end] != '}' && advance(code)) {
    }
    head = head ? head : end;
  }

  unsigned begin, end;
  /// Where its body or its initialiser starts.
  unsigned head = 0;
  /// The last word before its parameters.
  StringRef name;
  /// It is a namespace or a type, and ends with its opening brace.
  bool isOpen = false;

private:
  /// Returns false at the end.
  bool advance(StringRef code) {
    StringRef rest = code.substr(end);
    auto isWordByte = [](char byte) { return isNameByte(byte) || byte == '@'; };
    if (StringRef word = rest.take_while(isWordByte); !word.empty()) {
      end += word.size();
      if (!hasParameters && !head) {
        holdsMembers |= llvm::is_contained<StringRef>(
            {"class", "struct", "interface", "record", "namespace"}, name);
        name = word;
      }
      return true;
    }
    bool isComparison = rest.substr(1).starts_with("=") && StringRef("=!<>").contains(rest[0]);
    if (!head && !isComparison && (rest[0] == '{' || rest[0] == '=')) {
      head = end;
      isOpen = rest[0] == '{' && holdsMembers;
    }
    if (isOpen || !StringRef("([{").contains(rest[0])) {
      end += isComparison ? 2 : 1;
      return !isOpen && rest[0] != ';';
    }
    hasParameters |= rest[0] == '(';
    bool isBody = rest[0] == '{' && head == end;
    skipBrackets(code);
    // Neither a property's initialiser nor an attribute of the assembly is in any braces.
    if (rest[0] == '[')
      return !isGlobalAttribute(rest);
    return !isBody || code.substr(end).ltrim().starts_with("=");
  }

  static bool isGlobalAttribute(StringRef text) {
    text = text.substr(1).ltrim();
    return (text.consume_front("assembly") || text.consume_front("module")) &&
           text.ltrim().starts_with(":");
  }

  /// Within braces only braces count, so that a stray parenthesis stays in its method.
  void skipBrackets(StringRef code) {
    int braces = 0, others = 0;
    do {
      char next = code[end];
      if (next == '}' && braces == 0)
        return;
      braces += (next == '{') - (next == '}');
      if (braces == 0)
        others += (next == '(' || next == '[') - (next == ')' || next == ']');
    } while (++end < code.size() && braces + others > 0);
  }

  bool holdsMembers = false, hasParameters = false;
};

Parser::Parser(Messages &messages) : messages(messages), parser(ts_parser_new(), ts_parser_delete) {
  const TSLanguage *grammar = loadGrammar();
  if (!grammar || !ts_parser_set_language(parser.get(), grammar))
    messages.error({}, "cannot load the grammar of C#, which needs /proc and memfd_create");
}

Node *Parser::convert(TSTreeCursor &cursor, const Piece &piece, unsigned depth) {
  TSNode source = ts_tree_cursor_current_node(&cursor);
  Node &node = nodes.emplace_back();
  const char *field = ts_tree_cursor_current_field_name(&cursor);
  node.kind = ts_node_type(source);
  node.field = field ? field : "";
  node.isNamed = ts_node_is_named(source);
  node.file = &piece.file;
  node.begin = piece.toFile(ts_node_start_byte(source));
  node.end = piece.toFile(ts_node_end_byte(source));
  auto complain = [&](const Twine &text) {
    if (!problem)
      problem = &problems.emplace_back(Message{true, node.position(), text.str()});
  };
  if (depth > kDeepestTree) {
    complain("this is nested more than " + Twine(kDeepestTree) + " deep");
  } else if (ts_tree_cursor_goto_first_child(&cursor)) {
    do {
      Node *child = convert(cursor, piece, depth + 1);
      child->parent = &node;
      node.children.push_back(child);
    } while (!problem && ts_tree_cursor_goto_next_sibling(&cursor));
    ts_tree_cursor_goto_parent(&cursor);
  }
  if (ts_node_is_missing(source))
    complain("expected " + (node.isNamed ? "a name or a value" : quote(node.kind)));
  else if (ts_node_has_error(source))
    complain("this is not valid C#");
  return &node;
}

Node *Parser::parse(const Piece &piece) {
  problem = nullptr;
  std::string text =
      (piece.prefix + StringRef(piece.file.code).slice(piece.begin, piece.end) + piece.suffix)
          .str();
  TSInput input{&text,
                [](void *payload, uint32_t offset, TSPoint, uint32_t *size) {
                  StringRef rest = StringRef(*static_cast<std::string *>(payload)).substr(offset);
                  *size = rest.size();
                  return rest.data();
                },
                TSInputEncodingUTF8, nullptr};
  // Ambiguity and error recovery can take time that grows faster than the text.
  size_t patience = 1000 + text.size();
  TSParseOptions options{
      &patience, [](TSParseState *state) { return --*static_cast<size_t *>(state->payload) == 0; }};
  TSTree *tree = ts_parser_parse_with_options(parser.get(), nullptr, input, options);
  const Node *found = nullptr;
  if (tree) {
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    found = convert(cursor, piece, 0);
    ts_tree_cursor_delete(&cursor);
    ts_tree_delete(tree);
  } else {
    ts_parser_reset(parser.get());
  }
  auto only = [](const Node *node) {
    return node && node->parts().size() == 1 ? node->parts()[0] : nullptr;
  };
  found = only(found);
  if (found && !piece.prefix.empty())
    found = only(found->get("body"));
  if (!found && !problem)
    problem = &problems.emplace_back(
        Message{true, {&piece.file, piece.begin}, "cannot parse this declaration"});
  return problem ? nullptr : const_cast<Node *>(found);
}

Node *Parser::parseDeclaration(const File &file, const Extent &extent) {
  StringRef code = file.code, first = code.substr(extent.begin).take_while(isNameByte);
  bool isOutermost = first == "using" || first == "global" || first == "namespace";
  auto attempt = [&](unsigned end, StringRef ending) {
    std::string suffix = (ending + (isOutermost ? "" : "}")).str();
    return parse({file, extent.begin, end, isOutermost ? "" : kMemberPrefix, suffix});
  };
  if (Node *whole = attempt(extent.end, extent.isOpen ? "}" : ""))
    return whole;
  const Message *cause = problem;
  StringRef body = code.substr(extent.head);
  Node *node = attempt(extent.head, body.starts_with("=>")  ? "=>0;"
                                    : body.starts_with("=") ? "=0;"
                                                            : "{}");
  if (!node) {
    auto make = [&](StringRef kind, unsigned begin, unsigned end) {
      return &nodes.emplace_back(Node{kind, "", true, &file, begin, end, nullptr, {}, {}});
    };
    node = make("broken", extent.begin, extent.end);
    if (!extent.name.empty())
      node->children = {
          make("identifier", extent.name.begin() - code.begin(), extent.name.end() - code.begin())};
  }
  node->problem = cause;
  return node;
}

unsigned Parser::parseMembers(const File &file, unsigned at, Node &owner, unsigned depth) {
  StringRef code = file.code;
  while ((at = std::min(code.size(), code.find_first_not_of(" ;", at))) < code.size() &&
         code[at] != '}') {
    Extent extent(code, at);
    Node *member = parseDeclaration(file, extent);
    owner.members.push_back(member);
    at = extent.end;
    if (!extent.isOpen)
      continue;
    if (depth > kDeepestType) {
      messages.error(member->position(),
                     "types and namespaces are nested more than " + Twine(kDeepestType) + " deep");
      return code.size();
    }
    at = parseMembers(file, at, *member, depth + 1);
    if (at < code.size())
      ++at;
    else if (!messages.hasErrors)
      messages.error({&file, extent.head}, "this '{' has no '}'");
  }
  return at;
}

const Node *Parser::parseFile(const File &file) {
  Node &root = nodes.emplace_back();
  root.file = &file;
  if (unsigned end = parseMembers(file, 0, root, 0); end < file.code.size())
    messages.error({&file, end}, "this '}' has no '{'");
  return &root;
}

const Node *Parser::parseExpression(const File &file) {
  const Node *property =
      parse({file, 0, static_cast<unsigned>(file.code.size()), "class C{int P=>", ";}"});
  return property ? property->get("value")->children[1] : nullptr;
}

} // namespace dcc::csharp
